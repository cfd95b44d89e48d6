package brokers

import (
	"slices"
	"sort"
)

// A gapList is disjoint spans of positive length, in order. They lie in blocks, so that a
// change moves only a few, and a search passes over those in which all are too short. A B-tree loses
// to that in BenchmarkTimeline.
type gapList struct {
	blocks []gapBlock // none is empty, unless it is the only one
}

type gapBlock struct {
	gaps   []Span
	widest float64
}

const mostGapsInBlock = 32

func (b *gapBlock) measure() {
	b.widest = 0
	for _, gap := range b.gaps {
		if length := gap.Finish - gap.Start; length > b.widest {
			b.widest = length
		}
	}
}

func (l *gapList) clear() {
	if len(l.blocks) > 0 {
		l.blocks = append(l.blocks[:0], gapBlock{gaps: l.blocks[0].gaps[:0]})
	}
}

// find returns where the first gap is that does not finish before a time. If there is none,
// that is the end of the last block. It looks from the back, where planners mostly work.
func (l *gapList) find(time float64) (block, index int) {
	if block = len(l.blocks) - 1; block > 0 && l.blocks[block].gaps[0].Finish >= time {
		block = sort.Search(block, func(i int) bool { gaps := l.blocks[i].gaps; return gaps[len(gaps)-1].Finish >= time })
	}
	gaps := l.blocks[block].gaps
	for index = len(gaps); index > 0 && gaps[index-1].Finish >= time; {
		index--
	}
	return block, index
}

// fit returns the first start, not before ready, at which a gap holds the length. A gap
// may lack up to the slack at each end.
func (l *gapList) fit(ready, length, slack float64) (start float64, found bool) {
	block, index := l.find(ready + length - slack)
	for least := length - 2*slack; block < len(l.blocks); block, index = block+1, 0 {
		if l.blocks[block].widest < least {
			continue
		}
		for _, gap := range l.blocks[block].gaps[index:] {
			if gap.Finish-gap.Start < least {
				continue
			}
			if from := max(gap.Start, ready); gap.holds(from, from+length) {
				return from, true
			}
		}
	}
	return 0, false
}

// add appends a gap that comes after all others.
func (l *gapList) add(gap Span) {
	if last := len(l.blocks) - 1; last < 0 || len(l.blocks[last].gaps) >= mostGapsInBlock {
		l.blocks = append(l.blocks, gapBlock{gaps: make([]Span, 0, mostGapsInBlock)})
	}
	b := &l.blocks[len(l.blocks)-1]
	b.gaps, b.widest = append(b.gaps, gap), max(b.widest, gap.Finish-gap.Start)
}

// cut takes a span out of the gap that holds it, if there is one, and returns what is left of that
// on either side, which may have no length.
func (l *gapList) cut(start, finish float64) (before, after Span, found bool) {
	if len(l.blocks) == 0 {
		return before, after, false
	}
	for block, index := l.find(start); block < len(l.blocks); block, index = block+1, 0 {
		for i, gap := range l.blocks[block].gaps[index:] {
			if gap.holds(start, finish) {
				before, after = Span{gap.Start, start}, Span{min(finish, gap.Finish), gap.Finish}
				l.replace(block, index+i, before, after)
				return before, after, true
			} else if gap.Start > start {
				return before, after, false
			}
		}
	}
	return before, after, false
}

// replace puts in a gap's place those of the pieces that have a length.
func (l *gapList) replace(block, index int, pieces ...Span) {
	b := &l.blocks[block]
	b.gaps = slices.Replace(b.gaps, index, index+1, slices.DeleteFunc(pieces, func(s Span) bool { return s.Start == s.Finish })...)
	if len(b.gaps) == 0 && len(l.blocks) > 1 {
		l.blocks = slices.Delete(l.blocks, block, block+1)
		return
	}
	if len(b.gaps) > mostGapsInBlock {
		half := len(b.gaps) / 2
		later := gapBlock{gaps: append(make([]Span, 0, mostGapsInBlock), b.gaps[half:]...)}
		later.measure()
		b.gaps = b.gaps[:half]
		l.blocks = slices.Insert(l.blocks, block+1, later)
	}
	l.blocks[block].measure()
}
