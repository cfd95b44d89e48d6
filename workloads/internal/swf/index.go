package swf

import (
	"bytes"
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/input"
)

// An entry is all that is kept of a job until a run reaches it.
type entry struct {
	submit       float64
	offset       int   // of its line
	line, repeat int32 // repeat counts the earlier jobs that have its number
	wide         bool
}

// An index is what one pass over a log finds.
type index struct {
	header  header
	entries []entry // of the usable jobs that pass the filter, as listed
	origin  float64 // the first submit of any usable job; +Inf if there is none
	skipped int

	mostMemory float64 // for a processor, among the entries

	text          []byte
	record        record
	continuations map[int]continuation // nil until a partial run is met
	numbers       numbers
	latest        float64 // submit so far
	dialect       dialect
}

func newIndex(text []byte, o *Options, notes *input.Notes) *index {
	const shortestLine = 2 * fields
	x := &index{text: text, origin: math.Inf(1), entries: make([]entry, 0, min(bytes.Count(text, []byte{'\n'})+1, len(text)/shortestLine+1))}
	x.numbers.others = map[int64]int32{}
	x.record.separator, _ = findSeparator(text)
	offset, line := 0, 0
	for whole := range bytes.Lines(text) {
		line++
		if trimmed, isComment := content(whole); isComment {
			x.header.read(trimmed, line, notes)
			x.dialect.seeComment(trimmed)
		} else if len(trimmed) > 0 {
			if fault := x.add(trimmed, entry{offset: offset, line: int32(line)}, o, notes); fault != "" {
				x.skipped++
				notes.Add(line, fault)
			}
		}
		offset += len(whole)
	}
	return x
}

// add returns why a line cannot be used, or "".
func (x *index) add(text []byte, e entry, o *Options, notes *input.Notes) (fault string) {
	r := &x.record
	r.line = int(e.line)
	if fault = r.read(text, o.memoryField()); fault != "" {
		return fault
	}
	x.dialect.seeJob(text, r, notes)
	e.repeat = x.numbers.count(r.number)
	if r.isPartial() {
		if e.repeat > 0 {
			return "partial run of a job that is already listed skipped"
		} else if x.continuations == nil {
			x.continuations = findContinuations(x.text, r.separator)
		}
		r.join(x.continuations[e.offset])
	}
	if fault = r.unusable(); fault != "" {
		return fault
	}
	x.numbers.add(r.number)
	x.origin = min(x.origin, r.submit)
	if !o.keeps(r) {
		return ""
	}
	note := func(applies bool, what string) {
		if applies {
			notes.Add(int(e.line), what)
		}
	}
	note(e.repeat > 0, "repeated job number given a suffix")
	note(r.submit < x.latest, "job submitted before an earlier line's put in order")
	note(x.dialect == standard && r.fields[precedingField][0] > '0' && r.fields[precedingField][0] <= '9', "preceding job and think time left out")
	note(x.continuations[e.offset].runTime > 0, "job listed as partial runs given their summed time, without a break")
	note(o.memoryField() != 0 && r.memory <= 0, "unknown memory taken as none")
	x.mostMemory = max(x.mostMemory, r.memory*kilobyte)
	e.submit, e.wide = r.submit, r.cores > 1
	x.entries, x.latest = append(x.entries, e), max(x.latest, r.submit)
	return ""
}

// numbers counts job numbers. Nearly all logs have them rising, which needs no map.
type numbers struct {
	rising []int64
	others map[int64]int32
}

func (n *numbers) isHighest(number int64) bool {
	return len(n.rising) == 0 || number > n.rising[len(n.rising)-1]
}

func (n *numbers) add(number int64) {
	if n.isHighest(number) {
		n.rising = append(n.rising, number)
	} else {
		n.others[number]++
	}
}

// count returns how often the number has been added.
func (n *numbers) count(number int64) int32 {
	if n.isHighest(number) {
		return 0
	} else if _, found := slices.BinarySearch(n.rising, number); found {
		return n.others[number] + 1
	}
	return n.others[number]
}
