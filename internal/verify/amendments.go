package verify

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/traces"
)

// An amendment is a rule that earlier models did not have. The audit knows only today's rules, so it leaves the check out
// for an older result that fails it, and says so. The zero amendment excuses nothing.
type amendment struct {
	model   int    // the first that has the rule
	leftOut string // the check, and the rule
}

var (
	unwantedTransfers = amendment{2, "whether each transfer is wanted: one that nobody wants is now cancelled"}
	endsOfLeases      = amendment{2, "when leases end: a lease now ends when its host fails, and otherwise waits for its outputs"}
	costsOfJobs       = amendment{2, "budgets: a job now pays its share of rent, and the prices of its VMs' hosts"}
	costsOfVMs        = amendment{2, "costs: the host of a VM now charges for the VM's transfers"}
	restingHosts      = amendment{2, "when hosts rest: a host now rests whenever nothing can start on it"}
	sampledLoads      = amendment{2, "the steps of ondemand: it now goes straight to the state for its busiest core"}
	assumedBandwidth  = amendment{2, "the times of transfers: metacentrum now has links of 1Gbps"}
	choicesOfTags     = amendment{2, "which hosts suit a task: a need such as a|b is now met by either tag"}
)

func (c amendment) onlyIf(applies bool) amendment {
	if !applies {
		return amendment{}
	}
	return c
}

// since runs a check that depends on an amendment.
func (f *findings) since(c amendment, check func()) {
	if f.model >= c.model {
		check()
		return
	}
	listed, counts := f.listed, f.counts
	f.listed, f.counts = nil, nil
	check()
	if len(f.listed) > 0 {
		f.leaveOut(c.leftOut)
	}
	f.listed, f.counts = listed, counts
}

// reportSince is report for a rule that came with an amendment.
func (f *findings) reportSince(c amendment, rule Rule, format string, args ...any) {
	f.since(c, func() { f.report(rule, format, args...) })
}

func (f *findings) leaveOut(what string) {
	if !slices.Contains(f.leftOut, what) {
		f.leftOut = append(f.leftOut, what)
	}
}

// changedReading returns the amendment by which an input of an older result may now give other tasks or hosts. Every check rests on those.
func changedReading(m *traces.Manifest, resolver *scenario.Resolver) amendment {
	const model = 2
	if m.Model >= model {
		return amendment{}
	}
	const cell, end = `(?m)(^|[,;\t])`, `($|[,;\t])`
	asksForMemory := regexp.MustCompile(`requested|used`).Match(m.Scenario)
	for _, in := range m.Inputs {
		for _, sign := range []struct {
			applies       bool
			pattern, what string
		}{
			{true, `"profiles"\s*:`, "Batsim's jobs"},
			{true, `id=["']role["']|(master|pfs|hpst)_host`, "the roles of SimGrid hosts"},
			{true, `<(\w+:)?profile[^>]*key=["'](runtime|cores|memory)["']`, "the Pegasus profiles of a DAX"},
			{true, `(?i)AllowOveruse:\s*True`, "SWF logs with AllowOveruse"},
			{asksForMemory, `(?m)^\s*(-?[\d.]+\s+){17}`, "the figures of memory in SWF"},
			{true, cell + `(NA|total|time|kind|reads|writes|cache|resources|priority|power_model|overuse|\d+\.0)` + end + `|^#.*,`, "some cells and columns of tables"},
		} {
			if sign.applies && regexp.MustCompile(sign.pattern).Match(resolver.Text(in)) {
				return amendment{model, "the schedule: " + sign.what + " are now read differently, which concerns " + in.Name}
			}
		}
	}
	return amendment{}
}

func (a *audit) needsAnyOfTags() bool {
	for t := range a.allTasks {
		if slices.ContainsFunc(t.TermsOrNone().Needs, func(tag string) bool { return strings.Contains(tag, "|") }) {
			return true
		}
	}
	return false
}
