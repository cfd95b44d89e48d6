package explain

import (
	"cmp"
	"slices"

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
	if err := Load(runs...); err != nil {
		return nil, err
	}
	for _, r := range runs {
		story, err := r.story(job, name)
		if err != nil {
			return nil, err
		}
		stories = append(stories, story)
	}
	return stories, nil
}

func (r *Run) story(job, name string) (*Story, error) {
	h := r.history
	t, err := h.find(job, name)
	if err != nil {
		return nil, err
	}
	s := &Story{
		Broker: r.row.Broker, Job: h.text(t.job.name), Task: name, Status: h.text(t.status), Cause: h.text(t.cause), Submit: t.submit,
		Attempts: []Attempt{}, HasDecisions: r.result.Manifest.Decisions, Decisions: []Decision{},
	}
	attempts := t.attempts()
	w := r.waitingOf(attempts, true)
	for _, a := range attempts {
		waits := append([]Span{}, w.waitsOf(a)...)
		s.Attempts = append(s.Attempts, Attempt{waits, append([]Input{}, h.inputs(a)...), h.hostNames(a), a.Start, a.Finish, h.text(a.status), h.text(a.cause)})
	}
	if t.wasReady {
		s.Ready = new(t.ready)
		if parent := h.lastParent(t, t.ready); parent != nil {
			s.LastParent = h.text(parent.task.name)
		}
	}
	for d := range h.decisionsOn(t) {
		s.Decisions = append(s.Decisions, *h.spell(d))
	}
	slices.Reverse(s.Decisions)
	return s, nil
}

func (w *waiting) waitsOf(a *attempt) []Span {
	if before := a.previous(); before != nil {
		return w.waits(a, before.Finish, a.Start)
	}
	t, ready := a.task, min(a.Ready, a.Start)
	var parents []Span
	if w.lastParent(t, a.Ready) != nil {
		parents = []Span{{Parents, t.submit, ready}}
	}
	return append(cover(t.submit, ready, parents), w.waits(a, ready, a.Start)...)
}

func (h *history) find(job, name string) (*task, error) {
	var found []*task
	if t := h.named(job, name); t != nil {
		return t, nil
	} else if wanted := h.Names.Find(name, 0); job == "" {
		for _, t := range h.tasks {
			if t.name == wanted {
				found = append(found, t)
			}
		}
	}
	slices.SortFunc(found, func(a, b *task) int {
		return cmp.Or(cmp.Compare(a.submit, b.submit), cmp.Compare(h.text(a.job.name), h.text(b.job.name)))
	})
	switch at := (input.Position{}); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, at.Errorf("%d jobs have a task %q, such as %q and %q; choose one with --job", len(found), name, h.text(found[0].job.name), h.text(found[1].job.name))
	case job != "":
		return nil, at.Errorf("the run of %s has no task %q in a job %q; its tasks table lists them", h.Row.Broker, name, job)
	default:
		return nil, at.Errorf("the run of %s has no task %q; its tasks table lists them", h.Row.Broker, name)
	}
}
