package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/traces"
	"github.com/gridloom/gridloom/units"
)

func duration(seconds float64) string { return units.Seconds(seconds).String() }

func percent(share float64) string {
	if share > 0 && share < 1e-5 {
		return "<0.001%"
	}
	return fmt.Sprintf("%.3g%%", 100*share)
}

func amount(x float64) string { return strconv.FormatFloat(x, 'g', 6, 64) }

func ratio(x float64) string { return strconv.FormatFloat(x, 'g', 4, 64) }

func joules(x float64) string { return units.Joules(x).String() }

func whole(n int64) string { return text.Count(n, "") }

// say puts a figure into a phrase, or is empty if the figure does not apply.
func say[T any](phrase string, figure *T, write func(T) string) string {
	if figure == nil {
		return ""
	}
	return fmt.Sprintf(phrase, write(*figure))
}

func headline(m *traces.Metrics) []fact {
	planner := "by the broker"
	if m.AttemptsFailed > 0 {
		planner = "in the last plan"
	}
	rent := "%s of it rent"
	if m.JobsSold != nil {
		rent = "rent was %s"
	}
	facts := []fact{
		{"Makespan", duration(m.Makespan), say("lower bound %s", m.LowerBound, duration)},
		{"Planned", say("%s", m.PlannedMakespan, duration), planner},
		{"Recorded", say("%s", m.RecordedMakespan, duration), "in the real run"},
		{"Tasks done", whole(m.TasksDone), "of " + whole(m.Tasks)},
		{"Utilisation", say("%s", m.Utilization, percent), text.Count(m.HostsUsed, "host") + " used"},
		{"Mean wait", say("%s", m.MeanWait, duration), say("longest %s", m.MaxWait, duration)},
		{"Energy", say("%s", m.Energy, joules), say("%s of it idle", m.EnergyIdle, joules)},
		{"Cost", say("%s", m.Cost, amount), say(rent, m.RentalCost, amount)},
		{"Hit ratio", say("%s", m.HitRatio, percent), say("files lost: %s", m.FilesLost, whole)},
		{"Deadlines missed", say("%s", m.DeadlinesMissed, whole), ""},
		{"VMs", say("%s", m.VMs, whole), say("migrations: %s", m.Migrations, whole)},
	}
	if compare.IsStream(m) {
		facts = append(jobFacts(m), facts...)
	}
	if m.JobsSold != nil {
		facts = append(facts, fact{"Jobs sold", whole(*m.JobsSold), say("of %s", m.Jobs, whole)})
	}
	if compare.HasAccounts(m) {
		facts = append(facts, fact{"Profit of the sites", amount(*m.Profit), say("after expenses of %s", m.Expenses, amount)})
	}
	if m.BytesMoved > 0 {
		facts = append(facts, fact{"Data moved", units.Bytes(m.BytesMoved).String(), "in " + duration(m.TransferTime) + " of transfers"})
	}
	if m.AttemptsFailed > 0 {
		facts = append(facts, fact{"Attempts cut short", whole(m.AttemptsFailed), ""})
	}
	if preempted := null.OrZero(m.Preemptions); preempted > 0 {
		facts = append(facts, fact{"Attempts preempted", whole(preempted), ""})
	}
	return slices.DeleteFunc(facts, func(f fact) bool { return f.Value == "" })
}

func jobFacts(m *traces.Metrics) []fact {
	return []fact{
		{"Mean response time", say("%s", m.MeanResponseTime, duration), say("median %s", m.P50ResponseTime, duration)},
		{"95th percentile", say("%s", m.P95ResponseTime, duration), say("99th %s", m.P99ResponseTime, duration)},
		{"Mean slowdown", say("%s", m.MeanJobSlowdown, ratio), "of jobs"},
		{"Jobs done", say("%s", m.JobsDone, whole), say("of %s", m.Jobs, whole)},
		{"Jobs on time", say("%s", m.JobDeadlinesMet, percent), "of those with a deadline"},
		{"Throughput", say("%s", m.Throughput, compare.Rate), "jobs"},
		{"Fairness", say("%s", m.Fairness, ratio), "among users; 1 is even"},
	}
}

func ownFacts(row *traces.Run, own []traces.Metric) (facts []fact) {
	for _, m := range own {
		if x, applies := row.Own[m.Name]; applies {
			facts = append(facts, fact{m.Name, strings.TrimSpace(amount(x) + " " + m.Unit), ""})
		}
	}
	return facts
}

func metricsTable(row *traces.Run, own []traces.Metric) table {
	t := table{Note: "In seconds, bytes, joules and grams, with every digit.", Header: []string{"column", "value"}, Text: 1}
	layout := traces.NewLayout(nil, own...)
	for _, name := range compare.Metrics(own...) {
		if value := layout.Cell(row, layout.Find(name)).String(); value != "" {
			t.Rows = append(t.Rows, []string{name, value})
		}
	}
	return t
}
