package workflow

import "slices"

// groups holds items by a small key: those of key k are at first[k]:first[k+1].
type groups[T any] struct {
	first []int32
	items []T
}

// groupBy is a counting sort, so the items of a key keep their order.
func groupBy[T any](keys int, items []T, key func(T) int32) groups[T] {
	g := groups[T]{make([]int32, keys+1), make([]T, len(items))}
	for _, item := range items {
		g.first[key(item)]++
	}
	for k := range keys {
		g.first[k+1] += g.first[k]
	}
	for _, item := range slices.Backward(items) {
		k := key(item)
		g.first[k]--
		g.items[g.first[k]] = item
	}
	return g
}

func (g *groups[T]) of(key int32) []T { return g.items[g.first[key]:g.first[key+1]] }
