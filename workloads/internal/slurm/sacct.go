package slurm

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads/internal/excerpt"
)

// Options say which jobs to take, and how.
type Options struct {
	Columns                        []string // of a file without a header
	ReferenceSpeed                 float64
	Slice                          excerpt.Slice
	IDs, Users, Partitions, Widths excerpt.Set
	Walltime                       string // "exact", "none", or else as logged
}

// keeps takes the members of an array, and the parts of a heterogeneous job, by their common number too.
func (o *Options) keeps(j *job) bool {
	number, _, _ := strings.Cut(strings.Replace(j.id, "+", "_", 1), "_")
	owner := j.owner.Value()
	return o.IDs.Has([]byte(number)) && o.Widths.HasNumber(int64(j.cpus)) && o.Users.Has([]byte(owner.user)) && o.Partitions.Has([]byte(owner.partition))
}

// ReadLog returns the jobs in the output of sacct, and how many rows were of no use. Steps are not counted among those.
func ReadLog(file *input.File, o Options, notes *input.Notes) (log *Log, skipped int, err error) {
	h, err := headerOf(file, o.Columns)
	if err != nil {
		return nil, 0, err
	}
	s := scan{header: h, notes: notes, latestRun: map[string]int32{}}
	line := 0
	for text := range bytes.Lines(file.Text) {
		if line++; line > h.line {
			if err := s.add(string(bytes.TrimSuffix(text, []byte{'\n'})), line); err != nil {
				return nil, 0, file.At(line).Locate(err)
			}
		}
	}
	if len(s.jobs) == 0 && s.skipped == 0 {
		return nil, 0, file.At(h.line).Errorf("it lists no jobs")
	} else if len(s.jobs) == 0 {
		return nil, 0, fmt.Errorf("the log has no usable job: %v", notes)
	}
	h.noteLacking(notes)
	s.settle()
	log = &Log{file: file, options: o}
	log.jobs, log.clock, err = excerpt.Cut(o.Slice, slices.DeleteFunc(s.jobs, func(j job) bool { return !o.keeps(&j) }), 0, func(j job) float64 { return j.arrival })
	for i := range log.jobs {
		log.jobs[i].noteShape(notes)
	}
	return log, s.skipped, err
}

// A scan is one pass over a log.
type scan struct {
	*header
	notes     *input.Notes
	jobs      []job
	skipped   int
	latest    float64          // of all times in the log
	latestRun map[string]int32 // by id, in jobs
	earlier   map[int32]int32  // the run before, for a job that has one
	cells     []string         // scratch
}

func (s *scan) add(text string, line int) error {
	s.cells = s.split(text, s.cells)
	for len(s.cells) > len(s.names) && s.cells[len(s.cells)-1] == "" && len(s.free) == 0 {
		s.cells = s.cells[:len(s.cells)-1]
	}
	if strings.Trim(text, "|,;\" \t") == "" || text[0] == '#' && len(s.cells) < s.least || slices.Equal(s.cells, s.names) { // logs that were joined have several headers
		return nil
	}
	r, j, isStep := s.read()
	switch {
	case r.err != nil:
		return r.err
	case isStep:
		return nil
	case r.fault == "":
		owner := j.owner.Value()
		if err := input.CheckText(j.id + owner.user + owner.account + owner.partition + owner.qos); err != nil {
			return err
		}
		j.id, j.line = strings.Clone(j.id), int32(line)
		r.fault = s.keep(j)
	}
	s.latest = max(s.latest, r.latest)
	if r.fault != "" {
		s.skipped++
		s.notes.Add(line, r.fault)
		return nil
	}
	for bit, what := range remarks {
		if r.remarks&(1<<bit) != 0 {
			s.notes.Add(line, what)
		}
	}
	return nil
}

// read gives a row's surplus cells to a column of free text. With several, it takes the only reading that makes sense.
func (s *scan) read() (r row, j job, isStep bool) {
	r = row{header: s.header, cells: s.cells, surplus: len(s.cells) - len(s.names), wide: len(s.cells)}
	switch {
	case len(s.cells) < s.least:
		return row{fault: "row with too few cells skipped"}, j, false
	case r.surplus <= 0:
		j, isStep = r.read()
		return r, j, isStep
	}
	found := row{fault: "row with too many cells skipped"}
	for _, r.wide = range s.free {
		attempt := r
		switch next, isStep := attempt.read(); {
		case isStep:
			return attempt, next, true
		case found.fault != "" && (attempt.fault == "" || len(s.free) == 1):
			found, j = attempt, next
		case attempt.fault == "" && fmt.Sprint(next) != fmt.Sprint(j): // they may hold NaN
			return row{fault: `row whose surplus "|" could belong to several columns skipped`}, j, false
		}
	}
	return found, j, false
}

// keep adds a run of a job, and returns why not if it is listed already. Of two listings the later one knows more.
func (s *scan) keep(j job) (fault string) {
	index := int32(len(s.jobs))
	last, isRepeated := s.latestRun[j.id]
	for at, more := last, isRepeated; more; at, more = s.earlier[at] {
		if known := &s.jobs[at]; known.start == j.start || known.arrival == j.arrival && math.IsNaN(j.start) {
			j.repeat = known.repeat
			if j.elapsed > known.elapsed || math.IsNaN(known.elapsed) {
				*known = j
			}
			return "row of a run that is listed twice skipped"
		}
	}
	if isRepeated {
		if s.earlier == nil {
			s.earlier = map[int32]int32{}
		}
		s.earlier[index], j.repeat = last, s.jobs[last].repeat+1
		s.notes.Add(int(j.line), "further run of a job, as after a requeue, taken as a job of its own")
	}
	s.latestRun[j.id], s.jobs = index, append(s.jobs, j)
	return ""
}

// settle counts times from the first arrival. A running job without an elapsed time has run until the last that the log knows of.
func (s *scan) settle() {
	origin := math.Inf(1)
	for i := range s.jobs {
		origin = min(origin, s.jobs[i].arrival)
	}
	for i := range s.jobs {
		j := &s.jobs[i]
		if math.IsNaN(j.elapsed) {
			j.elapsed = s.latest - j.start
		}
		j.arrival, j.start = j.arrival-origin, j.start-origin
	}
}

func (j *job) name() string {
	if j.repeat == 0 {
		return j.id
	}
	return j.id + "#" + strconv.Itoa(int(j.repeat)+1)
}
