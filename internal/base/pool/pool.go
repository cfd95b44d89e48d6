// Package pool allocates values in blocks that grow with their number, and reuses them.
package pool

import "slices"

// A Pool is values of one type. The zero value has none yet.
type Pool[T any] struct {
	block []T
	spare []*T
	made  int
}

// Take returns a value as it was given back, or else a zero one.
func (s *Pool[T]) Take() *T {
	if last := len(s.spare) - 1; last >= 0 {
		value := s.spare[last]
		s.spare = s.spare[:last]
		return value
	}
	return &s.fresh(1)[0]
}

// fresh returns n adjacent zero values.
func (s *Pool[T]) fresh(n int) []T {
	if len(s.block) < n {
		s.block = make([]T, max(n, min(max(8, s.made/2), 1024)))
	}
	values := s.block[:n:n]
	s.block, s.made = s.block[n:], s.made+n
	return values
}

// Resized returns n values: the old ones if there is room.
func (s *Pool[T]) Resized(old []T, n int) []T {
	if n <= cap(old) {
		return old[:n]
	}
	return s.fresh(max(n, 2*cap(old)))[:n]
}

// GiveBack lets Take return a value again.
func (s *Pool[T]) GiveBack(value *T) {
	if len(s.spare) == cap(s.spare) {
		s.spare = slices.Grow(s.spare, s.made-len(s.spare))
	}
	s.spare = append(s.spare, value)
}

// Made returns how many values it has allocated.
func (s *Pool[T]) Made() int { return s.made }

// Append is for lists that may get very long, and doubles a full one. The built-in adds only a
// quarter, and so copies five times as much.
func Append[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	return append(list, item)
}
