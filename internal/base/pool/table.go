package pool

const pageSize = 64

// A Table has a value for each of some dense numbers. Values never move. The zero value is empty.
type Table[T any] struct {
	pages [][]T // not pointers to arrays: the check for nil would read each page's first value, and miss the cache
}

// At returns the value of a number that Grow has been given.
func (t *Table[T]) At(i int) *T { return &t.pages[uint(i)/pageSize][uint(i)%pageSize] }

// Grow is At for a number that may be new. Its value is then zero.
func (t *Table[T]) Grow(i int) *T {
	if page := uint(i) / pageSize; page >= uint(len(t.pages)) || t.pages[page] == nil {
		t.addPage(int(page))
	}
	return t.At(i)
}

func (t *Table[T]) addPage(page int) {
	for len(t.pages) <= page {
		t.pages = append(t.pages, nil)
	}
	t.pages[page] = make([]T, pageSize)
}
