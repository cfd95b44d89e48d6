package export

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
)

// A survey is what a writer has to know before it begins.
type survey struct {
	name       string // of the first job
	jobCount   int
	namesClash bool // tasks of different jobs have one name

	times, submits, wide, multiCore, memory, resources, limits, placement, accounts, staging, sharedData, polling bool

	distinct, ordinary bool // some task needs a distinct host; some has work or a free choice of host

	data, bytes float64
	fractions   bool // of bytes
}

func takeSurvey(w *entities.Workload) (s survey, err error) {
	names := map[string]bool{}
	for job, err := range w.Jobs {
		if err == nil {
			err = checkTasks(job)
		}
		if err != nil {
			return s, w.Blame(err)
		}
		if s.jobCount++; s.jobCount == 1 {
			s.name = job.Name()
		}
		for i := range job.Tasks() {
			t := &job.Tasks()[i]
			if s.namesClash = s.namesClash || names[t.Name]; !s.namesClash {
				names[t.Name] = true
			}
			s.addTask(t)
		}
		s.addData(job)
	}
	return s, nil
}

func checkTasks(job entities.Job) error {
	for _, t := range job.Tasks() {
		if !utf8.ValidString(t.Name) {
			return input.Position{Line: t.Line}.Errorf("the name of task %q is not UTF-8 text; save the file as UTF-8", t.Name)
		} else if t.TermsOrNone().Divisible != nil {
			return fmt.Errorf("task %q is divisible, which no format holds; name its generator in the scenario", t.Name)
		}
	}
	return nil
}

func (s *survey) addTask(t *entities.Task) {
	terms := t.TermsOrNone()
	s.times = s.times || len(terms.Times.Hosts) > 0
	s.distinct = s.distinct || terms.Distinct
	s.ordinary = s.ordinary || t.Work > 0 || s.times || terms.Host == ""
	s.submits = s.submits || t.Submit > 0
	s.wide = s.wide || t.Nodes > 1 || terms.Spread
	s.multiCore = s.multiCore || t.Cores > 1
	s.resources = s.resources || len(terms.Resources) > 0 || terms.Priority != 0
	s.memory = s.memory || terms.Memory > 0
	s.limits = s.limits || terms.Walltime > 0 || terms.Deadline > 0
	s.placement = s.placement || terms.Host != "" || len(terms.Needs) > 0 || len(terms.Hosts) > 0 || terms.Site != "" || terms.Reservation != ""
	s.polling = s.polling || len(terms.Polling) > 0
	s.accounts = s.accounts || terms.User != "" || terms.Budget > 0
	for _, file := range slices.Concat(terms.StageIn, terms.StageOut) {
		s.staging = true
		s.addSize(file.Bytes)
	}
}

func (s *survey) addData(job entities.Job) {
	read := make([]bool, len(job.Data()))
	for task := range job.Tasks() {
		for _, d := range job.Inputs(task) {
			if d.Datum == entities.NoDatum {
				continue
			}
			s.sharedData, read[d.Datum] = s.sharedData || read[d.Datum], true
			s.addSize(job.Data()[d.Datum].Bytes)
		}
	}
}

func (s *survey) addSize(bytes float64) {
	s.data, s.bytes, s.fractions = s.data+1, s.bytes+bytes, s.fractions || bytes != math.Trunc(bytes)
}

// surveyGraph is [takeSurvey] for a format that knows no hosts. It refuses what would mean something else there.
func surveyGraph(w *entities.Workload) (survey, error) {
	s, err := takeSurvey(w)
	at := input.Position{File: w.File}
	switch {
	case err != nil:
		return s, err
	case s.jobCount == 0:
		return s, at.Errorf("the workload has only transfers, which only the yaml format holds")
	case s.distinct:
		return s, at.Errorf("the workload has tasks that need distinct hosts, which only the yaml format holds")
	case !s.ordinary:
		return s, at.Errorf("the workload is only messages between named hosts, which only the yaml format holds")
	}
	return s, nil
}

// A loss is something that a format cannot hold, and whether the workload has it.
type loss struct {
	applies bool
	what    string
}

// warnings tells what neither WfFormat nor DOT holds, and the format's own losses.
func (s *survey) warnings(format string, w *entities.Workload, own ...loss) (warnings []string) {
	joined := fmt.Sprintf("several jobs: all %d become one graph", s.jobCount)
	if s.namesClash {
		joined += ", with job1., job2., … before their tasks' names"
	}
	for _, l := range slices.Concat([]loss{
		{s.times, "a time for each host: each task gets its mean time, as work at 1Gf"},
		{s.jobCount > 1, joined},
		{s.submits, "submit times: all tasks are there from the start"},
		{s.limits, "walltimes and deadlines: they are left out"},
		{s.placement, "a task's hosts, site, reservation and needs: they are left out"},
		{s.resources, "a task's resources and priority: they are left out"},
		{s.accounts, "users and budgets: they are left out"},
		{s.polling, "ranks that poll: they are left out"},
		{len(w.Files) > 0, "shared files: they are left out"},
		{len(w.Transfers) > 0, "transfers that belong to no task: they are left out"},
	}, own) {
		if l.applies {
			warnings = append(warnings, format+" cannot hold "+l.what+"; the yaml format can")
		}
	}
	return warnings
}

// taskID returns a name for a task that is unique among all jobs.
func (s *survey) taskID(jobNumber int, job entities.Job, task int) string {
	if s.namesClash {
		return jobPrefix(jobNumber) + job.Tasks()[task].Name
	}
	return job.Tasks()[task].Name
}

func jobPrefix(jobNumber int) string { return "job" + strconv.Itoa(jobNumber) + "." }
