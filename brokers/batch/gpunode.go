package batch

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/resource"
)

// gpuParts are an amount of GPUs, in which sums are exact.
type gpuParts int64

const oneGPU gpuParts = 1e12

func (g gpuParts) gpus() float64 { return float64(g) / float64(oneGPU) }

// A demand is what scores know of a task.
type demand struct {
	cores int
	gpus  gpuParts
}

// demandOf rounds a share as hosts do.
func demandOf(j *job) demand {
	return demand{j.cores, gpuParts(float64(j.task.Resources().Of(gpu)*float64(oneGPU)) + 0.01)}
}

func (d demand) isShare() bool { return d.gpus > 0 && d.gpus < oneGPU }

// whole returns how many GPUs it takes for itself alone.
func (d demand) whole() int { return int(d.gpus / oneGPU) }

// A vacancy is what is free on a host.
type vacancy struct {
	cores     int
	untouched int        // GPUs
	slots     []gpuParts // what is free of each GPU that is shared; oneGPU marks a slot that is empty, and has none
}

func (v *vacancy) freeGPUs() gpuParts {
	return gpuParts(v.untouched)*oneGPU + v.scraps(oneGPU)
}

// scraps returns the sum of what is free on the shared GPUs that have less than an amount.
func (v *vacancy) scraps(below gpuParts) (sum gpuParts) {
	for _, free := range v.slots {
		if free < min(below, oneGPU) {
			sum += free
		}
	}
	return sum
}

func (v *vacancy) holds(d demand) bool {
	if d.cores > v.cores || d.whole() > v.untouched {
		return false
	}
	return !d.isShare() || v.untouched > 0 || slices.ContainsFunc(v.slots, func(free gpuParts) bool { return d.gpus <= free && free < oneGPU })
}

// slotsFor yields the ways to take a demand that it holds: for a share, each shared GPU with room and then an untouched one.
func (v *vacancy) slotsFor(d demand) iter.Seq[int] {
	return func(yield func(int) bool) {
		if !d.isShare() {
			yield(0)
			return
		}
		for slot, free := range v.slots {
			if d.gpus <= free && free < oneGPU && !yield(slot) {
				return
			}
		}
		if v.untouched > 0 {
			yield(v.emptySlot())
		}
	}
}

func (v *vacancy) emptySlot() int {
	if slot := slices.Index(v.slots, oneGPU); slot >= 0 {
		return slot
	}
	return len(v.slots)
}

func (v *vacancy) freeIn(slot int) gpuParts {
	if slot < len(v.slots) {
		return v.slots[slot]
	}
	return oneGPU
}

func (v *vacancy) fullestSlot(d demand) int {
	best := -1
	for slot := range v.slotsFor(d) {
		if best < 0 || v.freeIn(slot) < v.freeIn(best) {
			best = slot
		}
	}
	return best
}

// anySlot gives each GPU with room the same chance.
func (v *vacancy) anySlot(d demand, random *rand.Rand) int {
	slots := slices.Collect(v.slotsFor(d))
	return slots[min(random.IntN(len(slots)+max(0, v.untouched-1)), len(slots)-1)]
}

func (v *vacancy) take(d demand, slot int) {
	v.cores, v.untouched = v.cores-d.cores, v.untouched-d.whole()
	if !d.isShare() {
		return
	}
	for len(v.slots) <= slot {
		v.slots = append(v.slots, oneGPU)
	}
	if v.slots[slot] == oneGPU {
		v.untouched--
	}
	v.slots[slot] -= d.gpus
}

// A gpuNode is one of a packer's hosts.
type gpuNode struct {
	rank int32 // in the order of ties
	vacancy
	host       brokers.Host
	tenants    []tenant
	hasForeign bool // load of another broker's
}

type tenant struct {
	job *job
	demand
	slot int
}

func (n *gpuNode) allGPUs() int { return int(n.host.Resources().Of(gpu)) }

func (n *gpuNode) addJob(j *job, d demand, slot int) {
	n.tenants = append(n.tenants, tenant{j, d, slot})
}

func (n *gpuNode) removeJob(j *job) {
	n.tenants = slices.DeleteFunc(n.tenants, func(t tenant) bool { return t.job == j })
}

// recount works out the vacancy. Other brokers' GPUs count as whole ones, as how their shares are packed is not known.
func (n *gpuNode) recount() {
	n.vacancy = vacancy{n.host.Cores(), n.allGPUs(), n.slots[:0]}
	var own gpuParts
	for _, t := range n.tenants {
		n.take(t.demand, t.slot)
		own += t.gpus
	}
	left := n.host.Cores() - n.host.Load()
	if n.hasForeign = left != n.cores; n.hasForeign {
		foreign := n.host.PlacedResources().Beyond(resource.Counts{{Name: gpu, Amount: own.gpus()}})
		n.cores, n.untouched = left, max(0, n.untouched-int(foreign.Of(gpu)))
	}
}
