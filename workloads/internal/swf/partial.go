package swf

import "bytes"

// isPartial reports whether the line is one run of a job that was swapped out. Such a job has
// a line for each, with the status 2 and last 3 or 4, and only the first has a submit time.
// A line for the whole job may come before them.
func (r *record) isPartial() bool {
	status := r.fields[statusField]
	return len(status) == 1 && '2' <= status[0] && status[0] <= '4'
}

// A continuation is what follows the first run of a job.
type continuation struct {
	runTime float64
	status  byte // of the last run
}

// findContinuations returns them by the offset of the first run's line.
func findContinuations(text []byte, separator byte) map[int]continuation {
	continuations, unfinished := map[int]continuation{}, map[int64]int{}
	r, offset := record{separator: separator}, 0
	for line := range bytes.Lines(text) {
		if trimmed, isComment := content(line); !isComment && r.read(trimmed, 0) == "" && r.isPartial() {
			first, continues := unfinished[r.number]
			if !continues {
				first, r.runTime = offset, 0
			}
			status := r.fields[statusField][0]
			continuations[first], unfinished[r.number] = continuation{continuations[first].runTime + max(0, r.runTime), status}, first
			if status != '2' {
				delete(unfinished, r.number)
			}
		}
		offset += len(line)
	}
	return continuations
}

// join makes the record of a first run that of the whole job.
func (r *record) join(s continuation) {
	r.runTime = max(0, r.runTime) + s.runTime
	switch s.status {
	case '3':
		r.fields[statusField] = []byte("1")
	case '4':
		r.fields[statusField] = []byte("0")
	}
}
