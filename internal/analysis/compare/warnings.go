package compare

import (
	"fmt"
	"strings"

	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/traces"
)

// warnings puts into words what the overall comparison leaves out or may mislead about.
func (r *Result) warnings(manifest *traces.Manifest) []string {
	warnings := []string{}
	add := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	brokers := r.Overall.Brokers
	if warning := manifest.ModelWarning(); warning != "" {
		add("%s", warning)
	}
	if r.Missing > 0 {
		add("the sweep is incomplete: it lacks %d of its %d runs; run it again to finish it", r.Missing, manifest.Runs)
	}
	for _, count := range r.RunWarnings {
		add("%s", strings.TrimSuffix(count.String(), "."))
	}
	if runs := runsBy(brokers, func(b Broker) int { return b.Failed }); runs != "" {
		add("failed, and left out: %s", runs)
	}
	if runs := runsBy(brokers, func(b Broker) int { return b.Null }); runs != "" {
		add("%s is null, and left out: %s", r.Metric.Name, runs)
	}
	if runs := runsBy(brokers, func(b Broker) int { return b.Unpaired }); runs != "" {
		add("unpaired, as another broker has no value on the instance: %s; "+
			"they are left out of the shared means and the ranks", runs)
	}
	if runs := runsBy(brokers, func(b Broker) int { return b.Unfinished }); runs != "" {
		flattery := "lost tasks flatter a makespan, so compare tasks_done too"
		if strings.HasSuffix(r.Metric.Name, "_response_time") || r.Metric.Name == "mean_job_slowdown" {
			flattery = "a job that is not done has no response time, which flatters a broker that leaves the slow ones, so compare jobs_done too"
		}
		add("ended with tasks not done: %s; they are kept, and %s", runs, flattery)
	}
	if runs := runsBy(brokers, func(b Broker) int { return b.Unstable }); runs != "" {
		add("the queue grew without bound: %s; they are kept, but lower the load, or compare throughput", runs)
	}
	if runs := runsBy(brokers, func(b Broker) int { return b.Copies }); runs != "" {
		add("copies, as every seed and repeat gave the same result: %s; they count as one draw, "+
			"so these brokers have no intervals, and no tests against each other", runs)
	}
	if r.Overall.Draws == 1 && r.Overall.Instances > 1 {
		add("all runs share one seed and repeat, so they are one draw, and there are no intervals or tests; " +
			"if anything in the scenario is random, add repeats")
	}
	if lack := lackOfDraws(tests(r.Overall)); lack != "" {
		add("no difference can be significant %s", lack)
	} else if lack := lackOfDraws(tests(r.Groups...)); lack != "" {
		add("no difference within a group can be significant %s", lack)
	}
	if !r.Overall.has(func(b Broker) bool { return b.Own.N > 0 }) && r.Overall.has(func(b Broker) bool { return b.Null > 0 }) {
		add("no run has %s; the scenario lacks what that measures, as energy needs hosts with power", r.Metric.Name)
	} else if len(brokers) > 1 && r.Overall.has(func(b Broker) bool { return b.Name == r.Overall.Baseline && b.Own.N == 0 }) {
		add("the baseline, %s, has no %s to test against; choose another", r.Overall.Baseline, r.Metric.Name)
	}
	if len(r.Pareto) > 0 {
		if runs := runsBy(brokers, func(b Broker) int { return b.Runs - b.Failed - b.Pareto.Instances }); runs != "" {
			add("left out of the Pareto front, as some broker has no %s or no %s on the instance: %s", r.Pareto[0].Name, r.Pareto[1].Name, runs)
		}
	}
	if len(brokers) > mostInMatrix {
		add("there is no better/equal/worse matrix for more than %d brokers", mostInMatrix)
	}
	return warnings
}

// lackOfDraws says why a family of tests must stay unclear. It is empty if it need not.
func lackOfDraws(family []*Difference) string {
	draws, needed := 0, drawsNeeded(len(family))
	for _, d := range family {
		draws = max(draws, d.N)
	}
	if draws == 0 || draws >= needed {
		return ""
	}
	return fmt.Sprintf("with %d draws and %s; that takes at least %d repeats", draws, text.Count(len(family), "test"), needed)
}

// runsBy counts some runs, in all and by broker. It is empty if there are none.
func runsBy(brokers []Broker, runsOf func(Broker) int) string {
	const mostNamed = 10 // the table of runs has them all
	var total int
	var parts []string
	for _, b := range brokers {
		if n := runsOf(b); n > 0 {
			total, parts = total+n, append(parts, fmt.Sprintf("%d of %s", n, b.Name))
		}
	}
	if total == 0 {
		return ""
	}
	if len(parts) > mostNamed {
		parts = append(parts[:mostNamed], "and those of "+text.Count(len(parts)-mostNamed, "other broker"))
	}
	return fmt.Sprintf("%s (%s)", text.Count(total, "run"), strings.Join(parts, ", "))
}
