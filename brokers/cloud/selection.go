package cloud

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// A Selection returns the VM to take off an overloaded host next: one of those that can be
// moved, of which there is at least one, or nil to take no more.
type Selection func(host *Carrier, movable []*VM) *VM

// LeastMemory selects the first VM of least memory, which migrates in the least time.
func LeastMemory(_ *Carrier, movable []*VM) *VM {
	return slices.MinFunc(movable, func(a, b *VM) int { return cmp.Compare(a.needs.Memory, b.needs.Memory) })
}

// AtRandom selects any VM with equal chance.
func AtRandom(random *rand.Rand) Selection {
	return func(_ *Carrier, movable []*VM) *VM { return movable[random.IntN(len(movable))] }
}

// MostCorrelated selects the VM whose history those of the others explain best, by the R² of
// a linear regression. Ties go to [LeastMemory], and so does the choice while the VMs have no
// more samples in common than there are VMs, as each is then explained in full.
//
// For n VMs it takes O(n³) time.
func MostCorrelated(host *Carrier, movable []*VM) *VM {
	common := window
	for _, vm := range movable {
		common = min(common, len(vm.samples))
	}
	if common <= len(movable) {
		return LeastMemory(host, movable)
	}
	histories := make([][]float64, len(movable))
	for i, vm := range movable {
		histories[i] = vm.HistoryOn(host)[len(vm.samples)-common:]
	}
	const tie = 1e-6
	fits := explained(histories)
	most := slices.Max(fits)
	var best []*VM
	for i, vm := range movable {
		if fits[i] >= most-tie {
			best = append(best, vm)
		}
	}
	return LeastMemory(host, best)
}

// explained returns the R² of each series on all the others, and changes them. That is
// 1 − 1/dᵢ, where d is the diagonal of the inverse of their correlation matrix. For a constant one it is 0.
func explained(series [][]float64) []float64 {
	const ridge = 1e-10 // lets series that are multiples of each other be inverted too
	correlations := mat.NewSymDense(len(series), nil)
	for i, s := range series {
		if floats.Min(s) == floats.Max(s) {
			clear(s)
		} else {
			floats.AddConst(-stat.Mean(s, nil), s)
			floats.Scale(1/floats.Norm(s, 2), s)
		}
		for j := range i {
			correlations.SetSym(i, j, floats.Dot(s, series[j]))
		}
		correlations.SetSym(i, i, 1+ridge)
	}
	var factors mat.Cholesky
	var inverse mat.SymDense
	fits := make([]float64, len(series))
	if factors.Factorize(correlations) && factors.InverseTo(&inverse) == nil {
		for i := range fits {
			fits[i] = 1 - 1/inverse.At(i, i)
		}
	}
	return fits
}
