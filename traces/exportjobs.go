package traces

import (
	"bufio"
	"cmp"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/internal/input"
)

// JobFormats returns the formats of [Result.ExportJobs].
func JobFormats() []string { return []string{"swf", "evalys"} }

// ExportJobs writes the tasks of one run as "swf", a log in the Standard Workload Format, or
// as "evalys", the jobs CSV of Batsim and evalys. A task is one line, by its last attempt,
// in order of submit time. It returns a warning for what other programs may trip over.
// A wait counts from the submit, so it includes waiting for parents. Times keep their fractions of a second.
//
// In SWF:
//   - Tasks keep their names if all are distinct numbers, and are otherwise numbered from 1. Users keep theirs if all are numbers.
//   - The status is 1 for a task that is done, 5 for one that never started, and otherwise 0.
//   - A task that never started has a wait and a run time of -1. Readers skip it, as they skip one that took no time.
//   - MaxNodes and MaxProcs leave out the workload's VMs. Speeds and sites are lost.
//
// For evalys:
//   - job_id is the task's name, or JOB/TASK if any names clash. workload_name is its job.
//   - success is 1 for a task that is done.
//   - A task that never started has no times or cores.
//   - allocated_resources has the cores, as "0-3 8". It is empty on a time-shared host.
func (r *Result) ExportJobs(w io.Writer, runID int64, format string) (warnings []string, err error) {
	if !slices.Contains(JobFormats(), format) {
		return nil, input.Position{}.Locate(input.Unknown("format", format, JobFormats()))
	}
	jobs, err := r.jobsOf(runID)
	if err != nil {
		return nil, err
	}
	out := bufio.NewWriterSize(w, 1<<16)
	if format == "swf" {
		warnings, err = r.writeSWF(out, runID, jobs)
	} else {
		warnings, err = writeEvalys(out, jobs)
	}
	if err != nil {
		return nil, err
	}
	return warnings, out.Flush()
}

// A job is a task as those formats see it.
type job struct {
	parent, name, user, coreIDs     string
	number                          int64 // its name, if that is a number
	cores                           int32
	submit, start, finish, walltime float64
	started, done, overuse          bool
}

// jobsOf returns a run's tasks by submit time, then by number, then as they ended.
func (r *Result) jobsOf(runID int64) (jobs []job, err error) {
	places := map[[2]string]int{}
	for t, err := range r.Tasks() {
		if err != nil {
			return nil, err
		}
		if t.RunID < runID {
			continue
		} else if t.RunID > runID {
			break
		}
		j, key := newJob(&t), [2]string{t.Job, t.Task}
		if place, again := places[key]; !again {
			places[key], jobs = len(jobs), append(jobs, j)
		} else if j.done || !jobs[place].done { // a spare copy that failed later settles nothing
			jobs[place] = j
		}
	}
	if jobs == nil {
		return nil, input.Position{File: r.Dir}.Errorf("it has no tasks of run %d; see the runs table for whether that has finished", runID)
	}
	slices.SortStableFunc(jobs, func(a, b job) int { return cmp.Or(cmp.Compare(a.submit, b.submit), cmp.Compare(a.number, b.number)) })
	return jobs, nil
}

func newJob(t *Task) job {
	j := job{
		parent: t.Job, name: t.Task, user: null.OrZero(t.User), coreIDs: null.OrZero(t.CoreIDs), number: numberIn(t.Task), cores: t.Cores,
		submit: t.Submit, start: null.OrZero(t.Start), finish: null.OrZero(t.Finish), walltime: null.OrZero(t.Walltime),
	}
	j.started, j.done, j.overuse = t.Start != nil && t.Finish != nil, t.Status == "done", t.Overuse
	return j
}

// numberIn returns the whole number that a name is, in its plain spelling, or else -1.
func numberIn(name string) int64 {
	if n, err := strconv.ParseInt(name, 10, 64); err == nil && n >= 0 && strconv.FormatInt(n, 10) == name {
		return n
	}
	return -1
}

// namesAreUnique reports whether no two tasks, of different jobs, have one name.
func namesAreUnique(jobs []job) bool {
	names := make(map[string]bool, len(jobs))
	for i := range jobs {
		names[jobs[i].name] = true
	}
	return len(names) == len(jobs)
}

// between returns the time from one reading of the clock to another, without the digits
// that only rounding has put there.
func between(from, to float64) float64 {
	const reliableDigits = 14
	scale := math.Pow10(reliableDigits - 1 - int(math.Floor(math.Log10(max(1, to)))))
	if scale < 1 {
		return to - from
	}
	return math.Round((to-from)*scale) / scale
}

// decimal writes a figure without an exponent, which readers of logs do not expect.
func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
