package compare

import (
	"fmt"
	"strings"

	"github.com/gridloom/gridloom/internal/text"
)

// warnings puts into words what the overall comparison leaves out or may mislead about.
func (r *Result) warnings() []string {
	warnings := []string{}
	add := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	brokers := r.Overall.Brokers
	if r.Missing > 0 {
		add("the sweep is incomplete: it lacks %d of its %d runs; run it again to finish it", r.Missing, r.Missing+r.Runs)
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
		add("ended with tasks not done: %s; they are kept, and lost tasks flatter a makespan, so compare tasks_done too", runs)
	}
	if runs := runsBy(brokers, func(b Broker) int { return b.Copies }); runs != "" {
		add("copies, as every seed and repeat gave the same result: %s; they inflate n, so these brokers' intervals "+
			"are too narrow and the p-values between them too small; add randomness, or drop the repeats", runs)
	}
	if len(brokers) > 1 && r.Overall.has(func(b Broker) bool { return b.Name == r.Overall.Baseline && b.Own.N == 0 }) {
		add("the baseline, %s, has no %s to test against; choose another", r.Overall.Baseline, r.Metric.Name)
	}
	if len(r.Pareto) > 0 {
		if runs := runsBy(brokers, func(b Broker) int { return b.Runs - b.Failed - b.Pareto.Means[0].N }); runs != "" {
			add("left out of the Pareto front, as some broker has no %s or no %s on the instance: %s", r.Pareto[0].Name, r.Pareto[1].Name, runs)
		}
	}
	if len(brokers) > mostInMatrix {
		add("there is no better/equal/worse matrix for more than %d brokers", mostInMatrix)
	}
	return warnings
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
