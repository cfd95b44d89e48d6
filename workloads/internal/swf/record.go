package swf

import (
	"bytes"
	"math"
	"strconv"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/tabular"
)

// The fields of a line that are read.
const (
	numberField          = 0
	submitField          = 1
	waitField            = 2
	runTimeField         = 3
	allocatedField       = 4
	usedMemoryField      = 6
	requestedField       = 7
	requestedTimeField   = 8
	requestedMemoryField = 9
	statusField          = 10
	userField            = 11
	queueField           = 14
	partitionField       = 15
	precedingField       = 16

	fields = 18
)

const kilobyte = 1024

// A record is the line of one job. One is used for line after line.
type record struct {
	separator byte // a spreadsheet's; 0 for white space
	figures   input.Figures
	line      int

	fields                 [fields][]byte
	number                 int64
	submit, runTime, cores float64
	requestedTime, memory  float64 // not positive if unknown; kB for each processor
}

// split finds the first 18 fields of a line, and returns how many there are.
func (r *record) split(line []byte) (found int) {
	if r.separator != 0 {
		return r.splitCells(line)
	}
	for i := 0; found < fields; found++ {
		for i < len(line) && (line[i] <= ' ' || line[i] == '"') {
			i++
		}
		start := i
		for i < len(line) && line[i] > ' ' && line[i] != '"' {
			i++
		}
		if start == i {
			break
		}
		r.fields[found] = line[start:i]
	}
	return found
}

func (r *record) splitCells(line []byte) (found int) {
	line, _, _ = bytes.Cut(line, []byte{'\n'})
	for _, cell := range tabular.Split(string(line), r.separator) {
		if cell == "" || found == fields {
			break
		}
		r.fields[found], found = []byte(cell), found+1
	}
	return found
}

// read takes the figures of a line that is no comment, with the memory from the given
// field, if any. It returns what is wrong with its form, or "".
func (r *record) read(line []byte, memoryField int) (fault string) {
	found := r.split(line)
	for _, label := range [...]int{numberField, statusField, userField, queueField, partitionField} {
		r.fields[label] = bytes.TrimSuffix(r.fields[label], []byte(".0")) // as pandas writes a column that has gaps
	}
	var err error
	if r.number, err = strconv.ParseInt(string(r.fields[numberField]), 10, 64); err != nil || found == 0 {
		return "line that begins with no job number skipped"
	} else if found < fields {
		return "line of fewer than 18 fields skipped"
	}
	r.submit, r.runTime, r.requestedTime = r.figure(submitField), r.figure(runTimeField), r.figure(requestedTimeField)
	if r.cores = r.figure(allocatedField); r.cores <= 0 {
		r.cores = r.figure(requestedField)
	}
	if memoryField != 0 {
		r.memory = r.figure(memoryField)
	}
	if math.IsNaN(r.submit + r.runTime + r.requestedTime + r.cores + r.memory) {
		return "job with a malformed figure skipped"
	}
	return ""
}

// wait returns how long the job waited, or −1. A job can run without that figure, so a malformed one is no fault.
func (r *record) wait() float64 {
	if seconds := r.figure(waitField); seconds >= 0 {
		return seconds
	}
	return -1
}

// unusable returns why a job that has been read cannot run, or "".
func (r *record) unusable() string {
	switch {
	case r.submit < 0:
		return "job without a submit time skipped"
	case r.runTime <= 0:
		return "job without a positive run time skipped"
	case r.cores <= 0:
		return "job without processors skipped"
	case r.cores > entities.MaxCores || r.cores != math.Trunc(r.cores):
		return "job with an impossible number of processors skipped"
	}
	return ""
}

// figure returns a field's number, or NaN if it has none of a sane size.
func (r *record) figure(field int) float64 {
	const largest = 1e18
	x := r.figures.Read(r.fields[field], r.line)
	if math.Abs(x) > largest {
		return math.NaN()
	}
	return x
}

// content returns a line without the space, quotes and empty cells around it, and whether it is a comment.
func content(line []byte) (text []byte, isComment bool) {
	text = bytes.TrimLeftFunc(line, func(r rune) bool { return r <= ' ' || r == '"' })
	text = bytes.TrimRightFunc(text, func(r rune) bool { return r <= ' ' || r == '"' || r == ',' || r == ';' })
	return text, len(text) > 0 && (text[0] == ';' || text[0] == '#' || bytes.HasPrefix(text, []byte("sep=")))
}
