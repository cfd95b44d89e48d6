package explain

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/decisions"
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

// A Fork is where two brokers first decided differently: one's decision, and the other's next on the same task, or else
// of the same kind. A side is nil if it has none.
type Fork struct {
	A *Decision `json:"a"`
	B *Decision `json:"b"`
	// Order says that both made the same decisions then, and that these two come in each other's place on their host.
	Order bool `json:"order"`
}

// A Start is the beginning of an attempt.
type Start struct {
	Time  float64  `json:"time"`
	Hosts []string `json:"hosts"`
}

// A StartFork is the earliest start that only one run has, and the other's next of the same task, or nil.
type StartFork struct {
	Job  string `json:"job"`
	Task string `json:"task"`
	A    *Start `json:"a"`
	B    *Start `json:"b"`
}

// decisions yields nothing if the result has no such table.
func (r *Run) decisions(in *rows) iter.Seq[*traces.Decision] {
	if !r.result.Manifest.Decisions {
		return func(func(*traces.Decision) bool) {}
	}
	return of(in, r.result.Decisions(), func(row *traces.Decision) int64 { return row.RunID })
}

func decisionOf(row *traces.Decision) Decision {
	return Decision{row.Time, row.Decision, null.OrZero(row.Job), null.OrZero(row.Task), slices.Clone(row.Hosts), null.OrZero(row.Detail), null.OrZero(row.Note)}
}

// acts returns the decisions that concern something, and not those that have a row only for their note.
func (r *Run) acts() (all []Decision, _ error) {
	in := &rows{runID: r.row.RunID}
	for row := range r.decisions(in) {
		if row.Job != nil || len(row.Hosts) > 0 || row.Detail != nil {
			all = append(all, decisionOf(row))
		}
	}
	return all, in.err
}

// An act is what two decisions of one instant must share to be the same. To plan a task is to assign it.
type act struct{ kind, job, task, hosts, detail string }

func (d *Decision) act() act {
	kind := d.Decision
	if kind == traces.DecisionPlan {
		kind = string(decisions.Assign)
	}
	return act{kind, d.Job, d.Task, strings.Join(d.Hosts, "\x00"), d.Detail}
}

// firstFork compares instant by instant. Within one, order counts only among the decisions for one host.
func firstFork(a, b []Decision) *Fork {
	for len(a)+len(b) > 0 {
		n, m := instant(a, b), instant(b, a)
		if !slices.EqualFunc(a[:n], b[:m], func(x, y Decision) bool { return x.act() == y.act() }) {
			onlyA, onlyB := unmatched(a[:n], b[:m]), unmatched(b[:m], a[:n])
			if onlyA != nil {
				return &Fork{A: onlyA, B: counterpart(onlyA, onlyB, b)}
			} else if onlyB != nil {
				return &Fork{A: counterpart(onlyB, nil, a), B: onlyB}
			} else if fork := reordered(a[:n], b[:m]); fork != nil {
				return fork
			}
		}
		a, b = a[n:], b[m:]
	}
	return nil
}

// instant returns how many of one's decisions are of the earliest time that either has.
func instant(own, other []Decision) (n int) {
	for n < len(own) && own[n].Time == own[0].Time && (len(other) == 0 || own[0].Time <= other[0].Time) {
		n++
	}
	return n
}

func unmatched(own, other []Decision) *Decision {
	left := make(map[act]int, len(other))
	for i := range other {
		left[other[i].act()]++
	}
	for i := range own {
		act := own[i].act()
		if left[act]--; left[act] < 0 {
			return new(own[i])
		}
	}
	return nil
}

// counterpart returns the other broker's answer to a decision. The rival, or nil, is its first of that instant that has no match.
func counterpart(d, rival *Decision, others []Decision) *Decision {
	concerns := func(other *Decision) bool {
		return other.Job == d.Job && other.Task == d.Task && (d.Task != "" || other.Decision == d.Decision)
	}
	if rival != nil && concerns(rival) {
		return rival
	}
	for i := range others {
		if concerns(&others[i]) {
			return new(others[i])
		}
	}
	return nil
}

func reordered(a, b []Decision) *Fork {
	lead := func(d *Decision) string { return strings.Join(d.Hosts[:min(1, len(d.Hosts))], "") }
	queues := map[string][]*Decision{}
	for i := range b {
		queues[lead(&b[i])] = append(queues[lead(&b[i])], &b[i])
	}
	for i := range a {
		host := lead(&a[i])
		if other := queues[host][0]; host != "" && other.act() != a[i].act() {
			return &Fork{new(a[i]), new(*other), true}
		}
		queues[host] = queues[host][1:]
	}
	return nil
}

func firstStartFork(a, b *history) *StartFork {
	onlyA, onlyB := a.firstUnmatched(b), b.firstUnmatched(a)
	first := cmp.Or(onlyA, onlyB)
	if first == nil {
		return nil
	} else if onlyB != nil && onlyB.start < first.start {
		first = onlyB
	}
	key := taskKey{first.task.job.name, first.task.name}
	return &StartFork{key.job, key.name, a.unmatchedStart(key, b), b.unmatchedStart(key, a)}
}

func (h *history) firstUnmatched(other *history) (first *attempt) {
	for _, a := range h.attempts {
		if (first == nil || a.start < first.start) && !other.has(a) {
			first = a
		}
	}
	return first
}

func (h *history) unmatchedStart(key taskKey, other *history) (first *Start) {
	if t := h.tasks[key]; t != nil {
		for _, a := range t.attempts {
			if (first == nil || a.start < first.Time) && !other.has(a) {
				first = &Start{a.start, a.hostNames()}
			}
		}
	}
	return first
}

// has reports whether the run started the task of another's attempt at the same time and place.
func (h *history) has(a *attempt) bool {
	t := h.tasks[taskKey{a.task.job.name, a.task.name}]
	return t != nil && slices.ContainsFunc(t.attempts, func(own *attempt) bool {
		return own.start == a.start && slices.EqualFunc(own.shares, a.shares, func(x, y share) bool { return x.host.name == y.host.name && x.cores == y.cores })
	})
}

func (a *attempt) hostNames() (names []string) {
	for _, s := range a.shares {
		names = append(names, s.host.name)
	}
	return names
}
