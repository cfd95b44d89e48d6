package batch

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/resource"
)

// drfParams is the parameters of [newDRF].
type drfParams struct {
	Strict bool `doc:"if the next task of the user with the least share must wait, so do all others"`
}

const drfDetails = `Shares are of cores, memory and countable resources on the hosts that are up. It does not preempt,
so small tasks can keep a large one waiting. Source: the usual statement of Ghodsi et al., "Dominant Resource
Fairness", NSDI 2011.`

// newDRF returns a broker that starts, again and again, the first task that fits of the user whose dominant share is
// least. Memory counts only if all hosts that are up limit it. Ties go as in [newFCFS], and jobs without a user count
// as one user's.
//
// Its cost is that of a loose queue, with each user's jobs as kinds of their own.
func newDRF(params drfParams, _ *brokers.Env) (brokers.Broker, error) {
	q := orderParams(params).queue(nil)
	all := &supply{cluster: &q.cluster}
	q.newAccount = func() account { return &allocation{supply: all} }
	return q, nil
}

// An inventory is so much of every resource.
type inventory struct {
	resource.Amounts
	counts resource.Counts
}

// A supply is what the nodes of a cluster that are up have together.
type supply struct {
	cluster *cluster
	total   *inventory // a new one whenever it has changed; its memory is +Inf if some node's has no limit
	toggles int
}

func (s *supply) present() *inventory {
	if s.total != nil && s.toggles == s.cluster.toggles {
		return s.total
	}
	s.total, s.toggles = new(inventory), s.cluster.toggles
	for i := range s.cluster.nodes {
		if n := &s.cluster.nodes[i]; n.up {
			s.total.Add(resource.Amounts{Cores: n.cores, Memory: n.host.Memory()}, +1)
			s.total.counts = s.total.counts.Plus(n.host.Resources(), +1)
		}
	}
	return s.total
}

// An allocation is what one user's placed jobs have.
type allocation struct {
	supply   *supply
	held     inventory
	dominant float64
	of       *inventory // the total of which that is a share; nil if it is not known
}

func (a *allocation) at(float64) float64 {
	total := a.supply.present()
	if a.of == total {
		return a.dominant
	}
	most := max(shareOf(float64(a.held.Cores), float64(total.Cores)), shareOf(a.held.Memory, total.Memory))
	for _, count := range a.held.counts {
		most = max(most, shareOf(count.Amount, total.counts.Of(count.Name)))
	}
	a.dominant, a.of = brokers.Rounded(most), total
	return a.dominant
}

func shareOf(amount, total float64) float64 {
	if total == 0 {
		return 0
	}
	return amount / total
}

func (a *allocation) change(_ float64, j *job, sign int) {
	a.held.Add(resource.Amounts{Cores: j.cores, Memory: float64(j.rest.Memory * float64(j.hosts))}, sign)
	for i := 0; j.counted != nil && i < j.hosts; i++ {
		a.held.counts = a.held.counts.Plus(j.counted.resources, sign)
	}
	a.of = nil
	if a.held.Cores == 0 {
		a.held = inventory{} // not some residue of rounding
	}
}
