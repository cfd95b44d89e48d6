package pool

const pageSize = 64

// A Table has a value for each of some dense numbers. Values never move. The zero value is empty.
type Table[T any] struct{ pages []*[pageSize]T }

// At returns the value of a number that Grow has been given.
func (t *Table[T]) At(i int) *T { return &t.pages[uint(i)/pageSize][uint(i)%pageSize] }

// Grow is At for a number that may be new. Its value is then zero.
func (t *Table[T]) Grow(i int) *T {
	page := i / pageSize
	for len(t.pages) <= page {
		t.pages = append(t.pages, nil)
	}
	if t.pages[page] == nil {
		t.pages[page] = new([pageSize]T)
	}
	return t.At(i)
}
