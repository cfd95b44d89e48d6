package batch

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/resource"
)

// psoHCParams is the parameters of [newPSOHC].
type psoHCParams struct {
	Evaluations int    `default:"1000000" min:"1" doc:"how many moves of a request to a host each plan may weigh"`
	Patience    int    `default:"1000" min:"0" doc:"generations without a gain after which the swarm stops"`
	Initial     string `default:"random" choices:"random,earliest" doc:"the hosts from which each climb starts: any, or those on which each job ends first"`
	Horizon     int    `default:"200" min:"1" doc:"how many jobs from the front of the queue are planned"`
}

const psoHCDetails = `Aims at the least makespan, and is meant for queues of tens of jobs. Plans leave out memory and
resources. Source: Krnáč (see hill-climb). A count of evaluations stands for the thesis's limit of 3 s. Our climb
shortens the longest chain of jobs, where the thesis sums each node's times.`

// newPSOHC returns a broker that plans anew when a job becomes ready, a host fails or is repaired, or half of a full
// horizon has started. Otherwise each host just starts its jobs in the planned order. The swarm has twice as many
// particles as jobs.
//
// The thesis's sums leave out that a job's nodes must all be free at once. It starts each climb from random hosts; the
// earliest do better on large clusters. A plan takes time linear in the moves, or in the jobs times the cores if that
// is more.
func newPSOHC(params psoHCParams, env *brokers.Env) (brokers.Broker, error) {
	params.Horizon = max(1, params.Horizon)
	return &psoHC{psoHCParams: params, random: env.Rand("pso-hc")}, nil
}

type psoHC struct {
	psoHCParams
	cluster
	random   *rand.Rand
	waiting  []*job // in the order of the queue, with some that have left since the last plan
	plan     []planned
	overflow bool // some jobs are beyond the horizon
}

type planned struct {
	*job
	start  float64
	shares []share
}

// Decide implements [brokers.Broker].
func (p *psoHC) Decide(view *brokers.View) error {
	p.update(view)
	if len(p.ready)+len(p.waiting) == 0 {
		return nil
	}
	p.inspect()
	for _, j := range p.ready {
		if at, listed := slices.BinarySearchFunc(p.waiting, j, inOrder); !listed {
			p.waiting = slices.Insert(p.waiting, at, j)
		}
	}
	if p.toggled || len(p.ready) > 0 && !p.overflow {
		p.replan()
	}
	for p.follow(); p.overflow && 2*len(p.plan) <= p.Horizon; p.follow() {
		p.replan()
	}
	if len(p.plan) > 0 {
		p.wake(p.nextLook)
	}
	return nil
}

func (p *psoHC) replan() {
	p.waiting = slices.DeleteFunc(p.waiting, func(j *job) bool { return j.stage != queued })
	c := newClimber(&p.cluster, p.Evaluations, p.random, p.Initial == "earliest")
	p.overflow = false
	for _, j := range p.waiting {
		if p.overflow = len(c.climbs) == p.Horizon; p.overflow {
			break
		}
		c.add(j)
	}
	p.plan = p.plan[:0]
	fly(len(c.climbs), p.Patience, p.random, func() bool { p.view.StopIfCancelled(); return c.spent() }, c.climb, func(order []int) {
		p.plan = p.plan[:0]
		for _, i := range order {
			p.plan = append(p.plan, c.climbs[i].planned())
		}
	})
	slices.SortStableFunc(p.plan, func(a, b planned) int { return cmp.Compare(a.start, b.start) })
}

// follow starts the jobs that have room, and are next on all their hosts.
func (p *psoHC) follow() {
	barred := map[*node]bool{}
	p.plan = slices.DeleteFunc(p.plan, func(next planned) bool {
		if length, fits := p.fitsNow(next, barred); fits {
			next.booking, next.job.shares = booking{start: p.now, end: resource.EndOf(p.now, length), length: length}, next.shares
			p.place(next.job)
			return true
		}
		for _, s := range next.shares {
			barred[s.node] = true
		}
		return false
	})
}

func (p *psoHC) fitsNow(next planned, barred map[*node]bool) (length float64, fits bool) {
	for _, s := range next.shares {
		host := s.node.host
		if barred[s.node] || !host.HasRoom(next.task, s.cores) {
			return 0, false
		}
		length = max(length, next.task.Estimate(host))
	}
	return length, !slices.ContainsFunc(next.shares, func(s share) bool { return s.node.pool.clearFrom(p.now, length) > p.now })
}
