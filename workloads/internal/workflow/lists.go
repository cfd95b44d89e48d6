package workflow

// groups holds values by a small key: those of key k are at first[k]:first[k+1].
type groups struct {
	first  []int32
	values []int32
}

// groupBy takes a key and a value from each of so many items. It is a counting sort, so the values of a key keep their order.
func groupBy(keys, items int, item func(i int) (key, value int32)) groups {
	g := groups{make([]int32, keys+1), make([]int32, items)}
	for i := range items {
		k, _ := item(i)
		g.first[k]++
	}
	for k := range keys {
		g.first[k+1] += g.first[k]
	}
	for i := items - 1; i >= 0; i-- {
		k, value := item(i)
		g.first[k]--
		g.values[g.first[k]] = value
	}
	return g
}

func (g *groups) of(key int32) []int32 { return g.values[g.first[key]:g.first[key+1]] }
