package explain

import (
	"slices"
	"strings"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/traces"
)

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

// An act is what two decisions of one instant must share to be the same. To plan a task is to assign it.
type act struct{ kind, job, task, hosts, detail string }

// A record is some decisions of a run, in order.
type record struct {
	*history
	rows []decision
}

func (r record) act(i int) act {
	d := r.spell(&r.rows[i])
	if d.Decision == traces.DecisionPlan {
		d.Decision = string(decisions.Assign)
	}
	return act{d.Decision, d.Job, d.Task, strings.Join(d.Hosts, "\x00"), d.Detail}
}

// instant cuts off those of one's decisions that are of the earliest time that either has.
func (r record) instant(other record) (now, later record) {
	n := 0
	for n < len(r.rows) && r.rows[n].time == r.rows[0].time && (len(other.rows) == 0 || r.rows[0].time <= other.rows[0].time) {
		n++
	}
	return record{r.history, r.rows[:n]}, record{r.history, r.rows[n:]}
}

func (r record) equal(other record) bool {
	same := len(r.rows) == len(other.rows)
	for i := 0; same && i < len(r.rows); i++ {
		same = r.act(i) == other.act(i)
	}
	return same
}

// firstFork compares instant by instant. Within one, order counts only among the decisions for one host.
func firstFork(first, second *history) *Fork {
	for a, b := (record{first, first.decisions}), (record{second, second.decisions}); len(a.rows)+len(b.rows) > 0; {
		nowA, laterA := a.instant(b)
		nowB, laterB := b.instant(a)
		if !nowA.equal(nowB) {
			onlyA, onlyB := nowA.unmatched(nowB), nowB.unmatched(nowA)
			if onlyA != nil {
				return &Fork{A: onlyA, B: b.counterpart(onlyA, onlyB)}
			} else if onlyB != nil {
				return &Fork{A: a.counterpart(onlyB, nil), B: onlyB}
			} else if fork := reordered(nowA, nowB); fork != nil {
				return fork
			}
		}
		a, b = laterA, laterB
	}
	return nil
}

func (r record) unmatched(other record) *Decision {
	left := make(map[act]int, len(other.rows))
	for i := range other.rows {
		left[other.act(i)]++
	}
	for i := range r.rows {
		act := r.act(i)
		if left[act]--; left[act] < 0 {
			return r.spell(&r.rows[i])
		}
	}
	return nil
}

// counterpart returns this broker's answer to the other's decision. The rival, or nil, is its first of that instant that has no match.
func (r record) counterpart(d, rival *Decision) *Decision {
	concerns := func(job, task, kind string) bool {
		return job == d.Job && task == d.Task && (d.Task != "" || kind == d.Decision)
	}
	if rival != nil && concerns(rival.Job, rival.Task, rival.Decision) {
		return rival
	}
	for i := range r.rows {
		if own := &r.rows[i]; concerns(r.text(own.job), r.text(own.task), r.text(own.kind)) {
			return r.spell(own)
		}
	}
	return nil
}

func reordered(a, b record) *Fork {
	queues := map[string][]int{}
	for i := range b.rows {
		host := b.text(b.rows[i].lead())
		queues[host] = append(queues[host], i)
	}
	for i := range a.rows {
		host := a.text(a.rows[i].lead())
		if other := queues[host][0]; host != "" && b.act(other) != a.act(i) {
			return &Fork{a.spell(&a.rows[i]), b.spell(&b.rows[other]), true}
		}
		queues[host] = queues[host][1:]
	}
	return nil
}

func firstStartFork(a, b *history) *StartFork {
	onlyA, onlyB := a.firstUnmatched(a.attempts, b), b.firstUnmatched(b.attempts, a)
	h, first := a, onlyA
	if onlyA == nil || onlyB != nil && onlyB.Start < onlyA.Start {
		h, first = b, onlyB
	}
	if first == nil {
		return nil
	}
	job, task := h.text(first.task.job.name), h.text(first.task.name)
	return &StartFork{job, task, a.unmatchedStart(a.named(job, task), b), b.unmatchedStart(b.named(job, task), a)}
}

func (h *history) firstUnmatched(attempts []*attempt, other *history) (first *attempt) {
	var own, theirs []timeline.Share
	for _, a := range attempts {
		if first != nil && a.Start >= first.Start {
			continue
		}
		match := other.named(h.text(a.task.job.name), h.text(a.task.name)).first(func(b *attempt) bool {
			own, theirs = a.AppendShares(own[:0]), b.AppendShares(theirs[:0])
			return a.Start == b.Start && slices.EqualFunc(own, theirs, func(x, y timeline.Share) bool {
				return h.Hosts[x.Host].Name == other.Hosts[y.Host].Name && x.Cores == y.Cores
			})
		})
		if match == nil {
			first = a
		}
	}
	return first
}

func (h *history) unmatchedStart(t *task, other *history) *Start {
	if first := h.firstUnmatched(t.attempts(), other); first != nil {
		return &Start{first.Start, h.hostNames(first)}
	}
	return nil
}
