// Package bitset is a set of small numbers that finds its next member without passing over the gap.
package bitset

import "math/bits"

// A Set holds numbers from 0 up to its size. Each operation takes O(log₆₄ size).
type Set struct {
	words   []uint64
	summary *Set // the words that are not 0; nil if there is only one
}

// New returns an empty set for numbers below size.
func New(size int) Set {
	s := Set{words: make([]uint64, size/64+1)}
	if len(s.words) > 1 {
		s.summary = new(New(len(s.words)))
	}
	return s
}

// Put makes a number a member, or not.
func (s *Set) Put(number int, isMember bool) {
	word, bit := &s.words[number/64], uint64(1)<<(number%64)
	wasUsed := *word != 0
	*word &^= bit
	if isMember {
		*word |= bit
	}
	if isUsed := *word != 0; isUsed != wasUsed && s.summary != nil {
		s.summary.Put(number/64, isUsed)
	}
}

// Next returns the least member from a number on, or −1. The number may be the size.
func (s *Set) Next(from int) int {
	if rest := s.words[from/64] >> (from % 64); rest != 0 {
		return from + bits.TrailingZeros64(rest)
	}
	if s.summary != nil {
		if word := s.summary.Next(from/64 + 1); word >= 0 {
			return 64*word + bits.TrailingZeros64(s.words[word])
		}
	}
	return -1
}
