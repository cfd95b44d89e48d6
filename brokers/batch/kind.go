package batch

import (
	"encoding/binary"
	"math"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/decisions"
)

// A kind is jobs that differ only in size, so that where one does not fit, no greater one does.
// If it is irregular they have only their shape in common.
type kind struct {
	shape
	pools     string // a byte for each, or for each sample, which tells whether it suits them, and whether it is too slow
	fixed     bool   // their size is their estimate; otherwise it is that times the speed
	irregular bool
}

// bySample begins a kind's pools if they are the samples of an index. The number of splits follows, which tells of which index.
const bySample = 0xff

// admit makes the pools fine enough for a job that has become ready, and finds its kind
// and size. It returns its least estimate.
func (c *cluster) admit(j *job) (least float64) {
	if j.units != noUnits && j.counted == nil {
		j.counted = &counted{j.task.Resources(), decisions.Slots{}}
	}
	fixed, picky := showsWalltime(j.task), j.task.RestrictsHosts()
	unsure := !fixed && (c.uneven || !c.probed)
	c.distinguish(j, !picky && !unsure && !j.stagesOut)

	regular, greatest := j.named == nil, 0.0
	least, j.size, c.suits = never, never, c.suits[:0]
	pools := c.pools
	if x := c.indexFor(j); x != nil {
		pools, c.suits = x.samples(), binary.AppendUvarint(append(c.suits, bySample), uint64(c.splits))
	}
	for _, p := range pools {
		size, suits := j.task.Estimate(p.sample), byte(0)
		if size < never {
			least, suits = min(least, size), 1
			if !fixed {
				size *= p.speed
			}
			j.size, greatest = min(j.size, size), max(greatest, size)
		}
		if j.task.TooSlow(p.sample) { // it suits them once faster ones are gone
			suits, c.anyTight = suits+2, true
		}
		c.suits, regular = append(c.suits, suits), regular && p.capacity.Cores > 0
	}
	if !fixed && !picky && j.size > 0 && j.size < never {
		c.probed, c.uneven = true, c.uneven || !j.hasSize(greatest)
	}
	j.kind = (kind{shape: j.shape, irregular: true})
	if regular && (fixed || !c.uneven && j.hasSize(greatest)) {
		j.kind = kind{shape: j.shape, pools: string(c.suits), fixed: fixed}
	}
	return least
}

func (j *job) hasSize(size float64) bool {
	const rounding = 1e-9
	return math.Abs(size-j.size) <= rounding*j.size
}

// compare notes if a job's estimate on a node is not what its size implies, as under
// background load. From then on every host is asked about every job.
func (c *cluster) compare(j *job, n *node) {
	if !j.kind.fixed && !j.kind.irregular && !j.hasSize(j.task.Estimate(n.host)*n.pool.speed) {
		c.uneven = true
	}
}

func showsWalltime(task brokers.Task) bool {
	for sibling := range task.Siblings() {
		if sibling != task {
			return false
		}
	}
	return task.Walltime() < never
}
