package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/units"
)

// IsRounding reports whether a gap is only that of the clock's rounding.
func (c *Comparison) IsRounding(gap float64) bool {
	return math.Abs(gap) <= 1e-12*max(c.Total.A, c.Total.B)
}

// Verdict says in a sentence who won, and which cause did most for that, given the names of the two runs.
func (c *Comparison) Verdict(a, b string) string {
	metric := map[string]string{Makespan: "makespan", ResponseTime: "mean response time"}[c.Metric]
	if c.IsRounding(c.Total.Gap) {
		return fmt.Sprintf("%s and %s tie, with a %s of %v.", a, b, metric, units.Seconds(c.Total.A))
	}
	winner, loser, sign := b, a, 1.0
	if c.Total.Gap < 0 {
		winner, loser, sign = a, b, -1
	}
	gap := sign * c.Total.Gap
	sentence := fmt.Sprintf("%s wins: its %s is %v shorter (%.3g%%)", winner, metric, units.Seconds(gap), 100*gap/max(c.Total.A, c.Total.B))
	chief := slices.MaxFunc(c.Parts, func(x, y Part) int { return cmp.Compare(sign*x.Gap, sign*y.Gap) })
	extent := "mostly"
	if sign*chief.Gap <= gap/2 {
		extent = "above all"
	}
	switch chief.Cause {
	case Untraced:
		return sentence + ", for causes that cannot be traced."
	case OtherJobs:
		return fmt.Sprintf("%s, %s because the two did not finish the same jobs.", sentence, extent)
	}
	where := map[string]string{Makespan: "the critical path of " + loser, ResponseTime: "the mean job under " + loser}[c.Metric]
	return fmt.Sprintf("%s, %s because %s spends %v more %s.", sentence, extent, where, units.Seconds(sign*chief.Gap), spentOn[chief.Cause])
}

var spentOn = map[Cause]string{
	Computing: "computing", Transfers: "waiting for transfers", Cores: "waiting for cores", Queue: "behind other tasks in the queue", Ports: "waiting for ports",
	Broker: "waiting for the broker while its hosts have room", Dispatch: "being dispatched", Failed: "in failed attempts", Preempted: "in preempted attempts",
	Copies: "in copies of tasks", Repairs: "waiting for repairs", Arrivals: "waiting for tasks to be submitted", OtherWait: "in other waits",
	Memory: "waiting for memory", Resources: "waiting for resources such as GPUs", Reservations: "waiting for reservations to end", Boots: "waiting for hosts to boot or wake",
}
