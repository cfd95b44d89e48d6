package verify

import (
	"slices"
	"sort"

	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/traces"
)

// checkRests checks that no host with `after` stays on and idle for longer than its tasks can explain.
func (a *audit) checkRests() {
	orphans, lastWait, known := 0, 0.0, min(a.end, a.firstLeft())
	for t := range a.allTasks {
		if t.unstarted != nil {
			lastWait = a.end
		}
		for _, at := range t.attempts {
			lastWait = max(lastWait, at.start)
		}
		if t.unstarted != nil && orEmpty(t.unstarted.Cause) == traces.CauseParent { // a plan may have had it anywhere
			orphans++
		}
	}
	for i := range a.hosts {
		if h := &a.hosts[i]; h.metered && !h.CarriesVMs {
			a.checkRest(h, orphans, lastWait, known)
		}
	}
}

// A restRule is how long a host may stay on before a task is expected, and after it last had or expected one.
type restRule struct {
	before, after float64
	isInstant     bool // it can rest and be back without a row
}

func (h *host) restRule() (rule restRule, restsByItself bool) {
	for _, rest := range [...]*power.Rest{h.Off, h.Sleep} {
		if rest == nil {
			continue
		}
		round := rest.Enter.Seconds + rest.Leave.Seconds
		rule.before, rule.isInstant = max(rule.before, round), rule.isInstant || round == 0
		if rest.After != nil {
			rule.after, restsByItself = max(rule.after, *rest.After), true
		}
	}
	return rule, restsByItself
}

// checkRest looks at the times for which the rows give the host no reason to be on. No table says when
// the data of a ready task was expected, so each such task excuses one more wait, as does each orphan.
func (a *audit) checkRest(h *host, orphans int, lastWait, known float64) {
	rule, restsByItself := h.restRule()
	if !restsByItself {
		return
	}
	from := a.begin
	if n := len(a.upsets); n > 0 { // until then it may have waited for tasks that lost their places, which leaves no row
		from = max(from, a.upsets[n-1]+rule.before)
	}
	if a.mayTakeBack() {
		from = max(from, lastWait+rule.before)
	}
	var readies, starts []float64
	for _, s := range h.stays {
		readies, starts = append(readies, s.task.ready), append(starts, s.start)
	}
	slices.Sort(readies)
	slices.Sort(starts)
	wait, reasons := rule.before+rule.after, h.reasonsToBeOn(rule, from)
	for i, s := range reasons {
		until := known
		if i+1 < len(reasons) {
			until = min(until, reasons[i+1].from)
		}
		if s.level > 0 || s.from >= until {
			continue
		}
		ready := sort.Search(len(readies), func(i int) bool { return readies[i] > until })
		started, _ := slices.BinarySearch(starts, s.from)
		slack := relativeSlack*until + clockSlack(until+rule.before, 0) // until may be a start less that much, with the start's rounding
		if !exceeds(until-s.from, float64(max(0, ready-started)+orphans)*wait, slack) {
			continue
		}
		if !rule.isInstant || !a.hasOwnBroker() { // which could switch it back on at once
			a.report(Modes, "host %q is still on from %v to %v with nothing to start, but rests after %v s", h.Name, s.from, until, rule.after)
		}
		return
	}
}

// reasonsToBeOn counts what excuses the host from going to rest at each time, which before `from` anything may.
func (h *host) reasonsToBeOn(rule restRule, from float64) profile {
	var changes []change
	excuse := func(start, finish float64) {
		changes = append(changes, change{max(0, start), +1}, change{finish + rule.after, -1})
	}
	excuse(0, from)
	for _, s := range h.spells() {
		if s.stage != on {
			excuse(s.start, s.finish)
		}
	}
	for _, s := range h.stays {
		at := s.attempt
		excuse(at.start-rule.before, at.finish)
		if len(at.shares) > 1 { // it may have waited for room on its other hosts
			excuse(min(at.task.ready, at.start), at.start)
		}
		if planned := at.row.PlannedStart; planned != nil && isAmount(*planned) {
			excuse(*planned-rule.before, *planned)
		}
	}
	return newProfile(changes)
}
