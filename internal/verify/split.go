package verify

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/traces"
)

// sharedDatum is the number of the datum that all hosts of a split get.
const sharedDatum = 0

// A splitCheck takes the rows of a split in the order that they must have: scatter and gather,
// and for each host its leader and then its workers.
type splitCheck struct {
	*entities.Divisible
	whole *entities.Task
	data  int32            // how many have been numbered
	sent  traces.Submitted // the inputs that gather must have
}

// checkSplit works each worker's units out from its work, and all else from those.
func checkSplit(whole *entities.Task, rows []traces.Submitted) error {
	c := splitCheck{Divisible: whole.Terms.Divisible, whole: whole, data: sharedDatum + 1}
	if rows[0].Submit < whole.Submit {
		return fmt.Errorf("it is split at %v, before its task arrives at %v", rows[0].Submit, whole.Submit)
	} else if len(rows) < 2 || (len(rows)-2)%(1+c.Workers) != 0 {
		return fmt.Errorf("its %d tasks are not scatter, gather, and a leader and %d workers for each host", len(rows), c.Workers)
	}
	units := 0.0
	for part := range slices.Chunk(rows[2:], 1+c.Workers) {
		taken, err := c.part(&part[0], part[1:])
		if err != nil {
			return err
		}
		units += taken
	}
	if units != float64(c.Units) {
		return fmt.Errorf("its workers do %v units, but the task has %d", units, c.Units)
	} else if err := match(&rows[0], traces.Submitted{Task: "scatter", Host: &whole.Terms.Host}); err != nil {
		return err
	}
	c.sent.Task, c.sent.Host = "gather", &whole.Terms.Host
	return match(&rows[1], c.sent)
}

func (c *splitCheck) part(leader *traces.Submitted, workers []traces.Submitted) (units float64, _ error) {
	host, own := orEmpty(leader.Host), c.data
	shares := make([]float64, len(workers))
	for i := range workers {
		shares[i] = math.Round((workers[i].Work - c.MessageWork) / c.whole.Work * float64(c.Units))
		want := traces.Submitted{
			Task: fmt.Sprint(host, "/worker", i+1), Host: &host, Work: c.whole.Work*shares[i]/float64(c.Units) + c.MessageWork,
			Parents: []string{leader.Task}, Data: []int32{entities.NoDatum}, Bytes: []float64{0},
		}
		if err := match(&workers[i], want); err != nil {
			return 0, err
		}
		units, c.data = units+shares[i], c.data+1
		c.sent.Parents, c.sent.Data, c.sent.Bytes = append(c.sent.Parents, want.Task), append(c.sent.Data, c.data), append(c.sent.Bytes, shares[i]*c.OutBytes)
	}
	c.data++
	if slices.Min(shares) < 0 || slices.Max(shares) > slices.Min(shares)+1 {
		return 0, fmt.Errorf("the workers of host %q do %v units, which is no even split", host, shares)
	}
	return units, match(leader, traces.Submitted{
		Task: host + "/leader", Host: &host, Work: float64(c.Workers) * c.StartWork,
		Parents: []string{"scatter", "scatter"}, Data: []int32{sharedDatum, own}, Bytes: []float64{c.SharedBytes, units * c.InBytes},
	})
}

func match(got *traces.Submitted, want traces.Submitted) error {
	near := func(x, y float64) bool { return !differs(x, y, 0) }
	switch {
	case got.Task != want.Task || got.Host == nil || *got.Host != *want.Host || !near(got.Work, want.Work):
		return fmt.Errorf("task %q does %v flop on %q, where the split calls for %q, with %v on %q", got.Task, got.Work, orEmpty(got.Host), want.Task, want.Work, *want.Host)
	case !slices.Equal(got.Parents, want.Parents) || !slices.Equal(got.Data, want.Data) || !slices.EqualFunc(got.Bytes, want.Bytes, near):
		return fmt.Errorf("task %q reads %v bytes from %q, where the split calls for %v from %q", got.Task, got.Bytes, got.Parents, want.Bytes, want.Parents)
	}
	return nil
}

// noiseOf returns the factor on a task's run time. The parts of a split have that of the whole.
func (a *audit) noiseOf(t *task) float64 {
	if whole := t.job.replaced; whole != nil {
		return a.setup.Noise.OfTask(*whole, 0)
	}
	return a.setup.Noise.OfTask(t.job.Job, t.index)
}
