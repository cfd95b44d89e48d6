package explain

import (
	"iter"
	"slices"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/traces"
)

// A Decision is a row of the decisions table.
type Decision struct {
	Time     float64  `json:"time"`
	Decision string   `json:"decision"`
	Job      string   `json:"job,omitempty"`
	Task     string   `json:"task,omitempty"`
	Hosts    []string `json:"hosts,omitempty"`
	Detail   string   `json:"detail,omitempty"`
	Note     string   `json:"note,omitempty"`
}

// A decision is a Decision as it is kept.
type decision struct {
	time                    float64
	note                    string
	like                    *attempt // whose hosts it has, as most do
	hosts                   *[]name  // otherwise, if it has any
	kind, job, task, detail name
	earlier                 int32 // one more than the place of the one before on its task
}

func (h *history) addDecisions(result *traces.Result) error {
	if !result.Manifest.Decisions {
		return nil
	}
	var shares []timeline.Share
	var job name
	h.decisions = make([]decision, 0, len(h.attempts))
	return timeline.Each(result.Decisions(), h.Row.RunID, func(row *traces.Decision) int64 { return row.RunID }, func(row *traces.Decision) {
		if row.Job == nil && len(row.Hosts) == 0 && row.Detail == nil { // it has a row only for its note
			return
		}
		job = h.Names.OfNear(null.OrZero(row.Job), job)
		d := decision{time: row.Time, note: null.OrZero(row.Note), kind: h.Names.Of(row.Decision), job: job, detail: h.Names.OfOptional(row.Detail)}
		if d.task = d.job; null.OrZero(row.Task) != h.text(d.job) {
			d.task = h.Names.OfOptional(row.Task)
		}
		t := h.task(timeline.TaskKey{Job: d.job, Task: d.task})
		if t != nil {
			d.earlier, t.decision = t.decision, int32(len(h.decisions)+1)
		}
		d.like = t.first(func(a *attempt) bool {
			shares = a.AppendShares(shares[:0])
			return slices.EqualFunc(shares, row.Hosts, func(s timeline.Share, host string) bool { return h.Hosts[s.Host].Name == host })
		})
		if d.like == nil && len(row.Hosts) > 0 {
			d.hosts = new([]name)
			for _, host := range row.Hosts {
				*d.hosts = append(*d.hosts, h.Names.Of(host))
			}
		}
		h.decisions = append(h.decisions, d)
	})
}

// decisionsOn yields those on a task, from the last.
func (h *history) decisionsOn(t *task) iter.Seq[*decision] {
	return func(yield func(*decision) bool) {
		for at := t.decision; at > 0 && yield(&h.decisions[at-1]); {
			at = h.decisions[at-1].earlier
		}
	}
}

// lead returns the first of a decision's hosts, if it has any.
func (d *decision) lead() name {
	switch {
	case d.like != nil:
		return timeline.HostName(d.like.Lead())
	case d.hosts != nil:
		return (*d.hosts)[0]
	}
	return 0
}

func (h *history) spell(d *decision) *Decision {
	spelt := &Decision{d.time, h.text(d.kind), h.text(d.job), h.text(d.task), nil, h.text(d.detail), d.note}
	if d.like != nil {
		spelt.Hosts = h.hostNames(d.like)
	}
	for _, host := range null.OrZero(d.hosts) {
		spelt.Hosts = append(spelt.Hosts, h.text(host))
	}
	return spelt
}

// placed returns when the broker gave an attempt its lead.
func (h *history) placed(a *attempt) (time float64, known bool) {
	for d := range h.decisionsOn(a.task) {
		kind := h.text(d.kind)
		places := kind == traces.DecisionPlan || kind == string(decisions.Assign) || kind == string(decisions.MoveTask)
		if places && d.time <= a.Start && d.lead() == timeline.HostName(a.Lead()) {
			return d.time, true
		}
	}
	return 0, false
}
