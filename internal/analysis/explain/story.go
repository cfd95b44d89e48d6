package explain

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/internal/input"
)

// A Story is what became of one task in one run.
type Story struct {
	Broker string   `json:"broker"`
	Job    string   `json:"job"`
	Task   string   `json:"task"`
	Status string   `json:"status"`
	Cause  string   `json:"cause,omitempty"` // why it is not done
	Submit float64  `json:"submit"`
	Ready  *float64 `json:"ready"` // nil if it never was

	LastParent   string     `json:"last_parent,omitempty"` // whose end made it ready
	Attempts     []Attempt  `json:"attempts"`              // in order of ending
	HasDecisions bool       `json:"has_decisions"`         // the result has that table
	Decisions    []Decision `json:"decisions"`
}

// An Attempt is one run of a task.
type Attempt struct {
	Waits  []Span   `json:"waits"` // from the submit, or from the attempt before, to the start
	Inputs []Input  `json:"inputs"`
	Hosts  []string `json:"hosts"`
	Start  float64  `json:"start"`
	Finish float64  `json:"finish"`
	Status string   `json:"status"`
	Cause  string   `json:"cause,omitempty"`
}

// Stories tells of a task in each of some runs of one instance. The job may be empty if no other has a task of that name.
func Stories(runs []*Run, job, name string) (stories []*Story, _ error) {
	for _, r := range runs {
		if err := checkInstance(runs[0], r); err != nil {
			return nil, err
		}
		story, err := r.story(job, name)
		if err != nil {
			return nil, err
		}
		stories = append(stories, story)
	}
	return stories, nil
}

func (r *Run) story(job, name string) (*Story, error) {
	h, err := r.read()
	if err != nil {
		return nil, err
	}
	t, err := h.find(job, name)
	if err != nil {
		return nil, err
	}
	s := &Story{
		Broker: r.row.Broker, Job: t.job.name, Task: name, Status: t.status, Cause: t.cause, Submit: t.submit, Ready: t.ready,
		Attempts: []Attempt{}, HasDecisions: r.result.Manifest.Decisions, Decisions: []Decision{},
	}
	for _, a := range t.attempts {
		waits := append([]Span{}, h.waitsOf(a)...)
		s.Attempts = append(s.Attempts, Attempt{waits, append([]Input{}, h.inputs(a)...), a.hostNames(), a.start, a.finish, a.status, a.cause})
	}
	if t.ready != nil {
		if parent := h.lastParent(&attempt{task: t, ready: *t.ready}); parent != nil {
			s.LastParent = parent.task.name
		}
	}
	in := &rows{runID: r.row.RunID}
	for row := range r.decisions(in) {
		if null.OrZero(row.Job) == s.Job && null.OrZero(row.Task) == name {
			s.Decisions = append(s.Decisions, decisionOf(row))
		}
	}
	return s, in.err
}

func (h *history) waitsOf(a *attempt) []Span {
	if before := a.previous(); before != nil {
		return h.waits(a, before.finish, a.start)
	}
	t, ready := a.task, min(a.ready, a.start)
	var parents []Span
	if h.lastParent(a) != nil {
		parents = []Span{{Parents, t.submit, ready}}
	}
	return append(cover(t.submit, ready, parents), h.waits(a, ready, a.start)...)
}

func (h *history) find(job, name string) (*task, error) {
	var found []*task
	for key, t := range h.tasks {
		if key.name == name && (job == "" || key.job == job) {
			found = append(found, t)
		}
	}
	slices.SortFunc(found, func(a, b *task) int {
		return cmp.Or(cmp.Compare(a.submit, b.submit), cmp.Compare(a.job.name, b.job.name))
	})
	switch at := (input.Position{}); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, at.Errorf("%d jobs have a task %q, such as %q and %q; choose one with --job", len(found), name, found[0].job.name, found[1].job.name)
	case job != "":
		return nil, at.Errorf("the run of %s has no task %q in a job %q; its tasks table lists them", h.row.Broker, name, job)
	default:
		return nil, at.Errorf("the run of %s has no task %q; its tasks table lists them", h.row.Broker, name)
	}
}
