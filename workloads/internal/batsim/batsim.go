package batsim

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads/internal/excerpt"
	"github.com/gridloom/gridloom/workloads/internal/jsonfile"
)

// Options say which jobs to take, and how.
type Options struct {
	ReferenceSpeed float64 // of the hosts that the file implies
	ScaleDelays    bool    // a delay is work at that speed, and not the same time on any host
	Slice          excerpt.Slice
	IDs            excerpt.Set
	Walltime       string // "exact", "none", or else as logged
}

// Recognize reports whether text is a JSON object that has nb_res or profiles at its top, ahead of
// any workflow. Jobs with a subtime are enough, as a truncated file may have lost the rest.
func Recognize(text []byte) bool {
	text, hasJobs := jsonfile.AfterComments(text), false
	if !bytes.HasPrefix(text, []byte("{")) {
		return false
	}
	d := newDecoder(&input.File{Text: text})
	for key := range d.members("the file") {
		if key == "workflow" || key == "nb_res" || key == "profiles" {
			return key != "workflow"
		}
		hasJobs = hasJobs || key == "jobs"
		d.skip()
	}
	return hasJobs && bytes.Contains(text, []byte(`"subtime"`))
}

// A Trace is the jobs that the options keep. What tasks they are depends on the hosts.
type Trace struct {
	file              *input.File
	options           Options
	jobs              []job
	clock             excerpt.Clock
	resources, widest int
}

// Read returns the jobs, and how many were of no use.
func Read(file *input.File, o Options, notes *input.Notes) (t *Trace, skipped int, err error) {
	d, err := readDocument(file, notes)
	if err != nil {
		return nil, 0, err
	}
	usable, err := d.usableJobs()
	if err != nil {
		return nil, 0, err
	}
	skipped = len(d.jobs) - len(usable)
	origin := math.Inf(1)
	for _, j := range usable {
		origin = min(origin, j.submit)
	}
	kept := slices.DeleteFunc(usable, func(j job) bool { return !o.IDs.Has([]byte(j.id)) })
	kept, clock, err := excerpt.Cut(o.Slice, kept, origin, func(j job) float64 { return j.submit })
	if err != nil {
		return nil, 0, err
	}
	t = &Trace{file: file, options: o, jobs: kept, clock: clock, resources: d.resources}
	for _, j := range kept {
		t.widest = max(t.widest, j.resources)
	}
	return t, skipped, nil
}

// usableJobs checks the jobs against each other and their profiles, and counts those that it leaves out.
func (d *document) usableJobs() (usable []job, err error) {
	lines := make(map[string]int, len(d.jobs))
	for _, j := range d.jobs {
		if other, taken := lines[j.id]; taken {
			return nil, d.file.At(j.line).Errorf("job %q is already defined on line %d; give each job its own id", j.id, other)
		}
		lines[j.id] = j.line
		switch p, err := d.resolve(j.profile, j.line, 0); {
		case err != nil:
			return nil, err
		case j.submit < 0:
			return nil, d.file.At(j.line).Errorf("job %q: subtime must not be negative", j.id)
		case p.unsupportedType != "":
			d.named.Add(j.line, "job with the unsupported profile type %s skipped", p.unsupportedType)
		case j.resources == 0:
			d.notes.Add(j.line, "job with a res of 0 skipped")
		case p.talks || p.talksIfTwo && j.resources > 1:
			d.notes.Add(j.line, "job whose hosts communicate skipped")
		case p.hosts != 0 && p.hosts != j.resources:
			d.notes.Add(j.line, "job whose cpu lists another number of hosts than its res skipped")
		case p.seconds+p.flop(1) == 0:
			d.notes.Add(j.line, "job without a positive delay or cpu skipped")
		default:
			if j.resources > d.resources {
				d.notes.Add(j.line, "job wider than nb_res kept, although it needs a larger platform")
			}
			j.resolved = p
			usable = append(usable, j)
			if p.fails {
				d.notes.Add(j.line, "job whose profile has a failing ret taken to succeed")
			}
		}
	}
	if len(d.jobs) == 0 {
		return nil, d.file.At(1).Errorf("there are no jobs")
	} else if len(usable) == 0 {
		return nil, fmt.Errorf("the workload has no usable job, as only delays, computing without communication, and sequences of these are supported: %v", d.notes)
	}
	return usable, nil
}
