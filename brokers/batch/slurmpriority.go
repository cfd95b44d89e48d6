package batch

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/entities"
)

// priorities works out those of Slurm's jobs. Under priority/basic a job has only the priority of its task. Under
// priority/multifactor the weighted factors, each from 0 to 1, are added to that, and the sum is cut to a whole number.
// That is done in each PriorityCalcPeriod, and at a user's first job. With PriorityFavorSmall the size counts as 1 less it.
type priorities struct {
	settings   *entities.Slurm
	qos        map[string]float64
	tree       fairTree
	nextPeriod float64 // never if priorities do not change

	nodes, cores, topQOS, topJobFactor float64
}

func newPriorities(settings *entities.Slurm, params slurmParams) (*priorities, error) {
	qos, errQOS := namedFigures("qos", params.QOS)
	shares, errShares := namedFigures("shares", params.Shares)
	p := &priorities{settings: settings, qos: qos, tree: newFairTree(shares, settings.HalfLife), nextPeriod: never}
	if settings.Multifactor && settings.WeightAge+settings.WeightFairShare > 0 {
		p.nextPeriod = 0
	}
	for _, priority := range qos {
		p.topQOS = max(p.topQOS, priority)
	}
	return p, errors.Join(errQOS, errShares)
}

func namedFigures(key string, items []string) (map[string]float64, error) {
	figures := map[string]float64{}
	for _, item := range items {
		name, text, _ := strings.Cut(item, "=")
		x, err := strconv.ParseFloat(text, 64)
		if _, known := figures[name]; err != nil || !(x >= 0 && x < never) || known {
			return nil, fmt.Errorf("%s lists each name once, with a figure that is not negative, as in [a=2, b=1], but has %q", key, item)
		}
		figures[name] = x
	}
	return figures, nil
}

func (p *priorities) open(c *slurmCluster) {
	for i := range c.nodes {
		p.nodes, p.cores = p.nodes+1, p.cores+float64(c.nodes[i].host.Cores())
	}
	for _, partition := range c.partitions {
		p.topJobFactor = max(p.topJobFactor, float64(partition.JobFactor))
	}
}

// unknown names what has a weight, but is in Slurm's database and has not been given.
func (p *priorities) unknown() (settings []string) {
	if p.settings.Multifactor && p.settings.WeightQOS > 0 && len(p.qos) == 0 {
		settings = append(settings, "the priority of each QOS (give qos)")
	}
	if p.settings.Multifactor && p.settings.WeightFairShare > 0 && len(p.tree.shares) == 0 {
		settings = append(settings, "unequal shares of accounts (give shares)")
	}
	return settings
}

// hasIdleSettings reports whether there are settings that only multifactor priority heeds, but priority is basic.
func (p *priorities) hasIdleSettings() bool {
	return !p.settings.Multifactor && (p.settings.HasWeights() || len(p.qos)+len(p.tree.shares) > 0)
}

// admit gives a job its first priority.
func (p *priorities) admit(now float64, j *slurmJob) {
	s := p.settings
	j.priority = j.task.Priority()
	if !s.Multifactor {
		return
	}
	size := (float64(j.partition.fewestNodes(j))/p.nodes + float64(j.cores)/p.cores) / 2
	if s.FavorSmall {
		size = 1 - size
	}
	j.fixed = j.priority + float64(s.WeightJobSize*size) + float64(s.WeightPartition*shareOf(float64(j.partition.JobFactor), p.topJobFactor)) +
		float64(s.WeightQOS*shareOf(p.qos[j.task.QOS()], p.topQOS))
	if s.WeightFairShare > 0 {
		known := len(p.tree.ranked)
		j.association = p.tree.associationOf(j.task.Account(), j.task.User())
		if len(p.tree.ranked) > known {
			p.nextPeriod = now // Slurm has ranked this user all along
		}
	}
	p.update(now, j)
}

func (p *priorities) update(now float64, j *slurmJob) {
	s, age, fairShare := p.settings, 1.0, 0.0
	if waited := now - j.readyAt; waited < s.MaxAge {
		age = waited / s.MaxAge
	}
	if j.association != nil {
		fairShare = j.association.factor
	}
	j.priority = math.Floor(j.fixed + float64(s.WeightAge*age) + float64(s.WeightFairShare*fairShare))
}

// recalculate sorts the queue anew, once in each period, and reports whether its order has changed.
func (p *priorities) recalculate(now float64, queue []*slurmJob) (changed bool) {
	if now < p.nextPeriod {
		return false
	}
	p.nextPeriod = (math.Floor(now/p.settings.CalcPeriod) + 1) * p.settings.CalcPeriod
	p.tree.rank(now)
	for _, j := range queue {
		p.update(now, j)
	}
	if changed = !slices.IsSortedFunc(queue, byPriority); changed {
		slices.SortFunc(queue, byPriority)
	}
	return changed
}

// charge notes that a job runs from now on, or with the sign -1 no longer.
func (p *priorities) charge(now float64, j *slurmJob, sign int) {
	if j.association != nil {
		j.association.usage.change(now, j.job, sign)
	}
}

func byPriority(a, b *slurmJob) int {
	switch {
	case a.partition.Tier != b.partition.Tier:
		return b.partition.Tier - a.partition.Tier
	case a.priority != b.priority:
		return cmp.Compare(b.priority, a.priority)
	default:
		return inOrder(a.job, b.job)
	}
}
