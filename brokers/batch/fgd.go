package batch

import (
	"math"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/brokers"
)

// fgdParams is the parameters of [newFGD].
type fgdParams struct {
	Coverage float64    `default:"0.95" min:"0.01" max:"1" doc:"the commonest kinds of task count, up to this share of all so far"`
	Waiting  waitParams `key:",inline"`
}

const fgdDetails = `Fragmentation gradient descent. A host's fragments are the free GPUs that a typical task could not
use. It otherwise works as pack does. Source: Weng et al. (2023). They know the typical tasks beforehand, where fgd
learns them from the tasks so far.`

// newFGD returns a [packer]. Tasks are of one kind if they ask for the same cores, GPUs and tags. To a kind that does
// not fit a host, or uses no GPU, all its free GPUs are fragments; to any other, the free parts that are too small. A
// score is 100 × sigmoid(the GPUs by which their mean shrinks), cut to a whole number. A share tries each GPU, and
// takes the first best.
//
// The typical kinds are picked anew whenever the tasks that have become ready have grown by a sixteenth. A score costs
// the typical kinds times the square of the shared GPUs.
func newFGD(params fgdParams, env *brokers.Env) (brokers.Broker, error) {
	return newPacker(&fgd{coverage: params.Coverage, byKey: map[podKey]*podKind{}}, params.Waiting.Wait, env), nil
}

type fgd struct {
	coverage     float64
	kinds        []*podKind
	byKey        map[podKey]*podKind
	seen, picked int // tasks in all, now and when the typical ones were picked
	typical      []podKind
	covered      int // tasks of those

	after vacancy // scratch
}

// A podKind is tasks that differ at most in memory.
type podKind struct {
	demand
	needs []string
	count int
}

type podKey struct {
	demand
	needs string
}

func (*fgd) open([]gpuNode) {}

func (f *fgd) learn(ready []*job) bool {
	for _, j := range ready {
		key := podKey{demandOf(j), strings.Join(j.task.Needs(), "\x00")}
		if f.byKey[key] == nil {
			f.byKey[key] = &podKind{demand: key.demand, needs: j.task.Needs()}
			f.kinds = append(f.kinds, f.byKey[key])
		}
		f.byKey[key].count++
	}
	if f.seen += len(ready); f.seen <= f.picked+f.picked/16 {
		return false
	}
	f.picked, f.typical, f.covered = f.seen, f.typical[:0], 0
	for _, kind := range slices.SortedStableFunc(slices.Values(f.kinds), func(a, b *podKind) int { return b.count - a.count }) {
		f.typical, f.covered = append(f.typical, *kind), f.covered+kind.count
		if float64(f.covered) >= f.coverage*float64(f.seen) {
			break
		}
	}
	return true
}

func (f *fgd) rate(n *gpuNode, d demand) (best, bestSlot int) {
	before := f.fragments(n.host, &n.vacancy)
	best = noRoom
	for slot := range n.slotsFor(d) {
		f.after = vacancy{n.cores, n.untouched, append(f.after.slots[:0], n.slots...)}
		f.after.take(d, slot)
		shrinks := (before - f.fragments(n.host, &f.after)) / float64(oneGPU) / float64(f.covered)
		if score := int(100 / (1 + math.Exp(-shrinks))); score > best {
			best, bestSlot = score, slot
		}
	}
	return best, bestSlot
}

// fragments returns the sum, over the typical tasks, of the parts that each could not use. To one that does not fit, or uses no GPU, that is all.
func (f *fgd) fragments(host brokers.Host, v *vacancy) (sum float64) {
	all := v.freeGPUs()
	for i := range f.typical {
		kind, lost := &f.typical[i], all
		if kind.gpus > 0 && v.holds(kind.demand) && !slices.ContainsFunc(kind.needs, func(tag string) bool { return !host.HasTag(tag) }) {
			lost = v.scraps(kind.gpus)
		}
		sum += float64(float64(lost) * float64(kind.count))
	}
	return sum
}
