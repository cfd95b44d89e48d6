package explain

import (
	"cmp"
	"fmt"
	"math"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/input"
)

// The metrics whose gap can be split.
const (
	Makespan     = "makespan"
	ResponseTime = "mean_response_time"
)

// A Comparison is why two brokers fared differently on one instance.
type Comparison struct {
	A      string `json:"a"` // the brokers
	B      string `json:"b"`
	Metric string `json:"metric"`

	// The parts add up to the total exactly, in each column and in any order. For that, all are rounded to 14 or 15 digits of the largest.
	Total Part   `json:"total"`
	Parts []Part `json:"parts"`

	HasDecisions  bool       `json:"has_decisions"`  // both results have that table
	FirstDecision *Fork      `json:"first_decision"` // nil if none differs, or without those
	FirstStart    *StartFork `json:"first_start"`    // nil if none differs
	Warnings      []string   `json:"warnings"`
}

// A Part is the seconds that one cause took in each run.
type Part struct {
	Cause Cause   `json:"cause,omitempty"`
	A     float64 `json:"a"`
	B     float64 `json:"b"`
	Gap   float64 `json:"gap"` // A − B
}

// Compare explains the gap in a metric; by default the makespan, or the mean response time if jobs arrive over time.
// It takes O(n log n) time in the rows of the runs and their hosts, and for a task of several hosts at worst the times that those filled up while it waited.
// Where memory or resources are scarce, a wait may take time in the starts and finishes on its hosts meanwhile.
func Compare(a, b *Run, metric string) (*Comparison, error) {
	if err := checkInstance(a, b); err != nil {
		return nil, err
	}
	possible := Metrics(a, b)
	c := &Comparison{A: a.row.Broker, B: b.row.Broker, Metric: cmp.Or(metric, possible[0]), Warnings: []string{}}
	split := c.splitMakespans
	switch {
	case c.Metric == ResponseTime && len(possible) == 1:
		return nil, input.Position{}.Errorf("one of the runs has no %s; explain the %s", ResponseTime, Makespan)
	case c.Metric == ResponseTime:
		split = c.splitResponses
	case c.Metric != Makespan:
		return nil, input.Position{}.Locate(input.Unknown("metric", metric, []string{Makespan, ResponseTime}))
	}
	if err := Load(a, b); err != nil {
		return nil, err
	}
	// With only one's, that one's waits would have causes that the other's cannot.
	if c.HasDecisions = a.result.Manifest.Decisions && b.result.Manifest.Decisions; c.HasDecisions {
		c.FirstDecision = firstFork(a.history, b.history)
	} else {
		c.warn("without the decisions table of both runs, their first different decision is unknown, and waits for the broker and for dispatch are among the other waits; make them with --decisions")
	}
	for _, r := range []*Run{a, b} {
		if r.warning != "" {
			c.warn("%s", r.warning)
		}
	}
	c.FirstStart = firstStartFork(a.history, b.history)
	if a.row.TasksDone != b.row.TasksDone {
		c.warn("the runs did different work: %s has %d tasks done, and %s has %d", c.A, a.row.TasksDone, c.B, b.row.TasksDone)
	}
	if warning := a.result.Manifest.ModelWarning(); warning != "" {
		c.warn("%s", warning)
	}
	return c, split(a, b)
}

// Metrics returns those that two runs can be compared on, the default first.
func Metrics(a, b *Run) []string {
	switch {
	case a.row.MeanResponseTime == nil || b.row.MeanResponseTime == nil:
		return []string{Makespan}
	case compare.IsStream(&a.row.Metrics):
		return []string{ResponseTime, Makespan}
	}
	return []string{Makespan, ResponseTime}
}

func (c *Comparison) warn(format string, args ...any) {
	c.Warnings = append(c.Warnings, fmt.Sprintf(format, args...))
}

func (c *Comparison) splitMakespans(a, b *Run) error {
	for _, r := range []*Run{a, b} {
		if len(r.history.Path.Steps) == 0 {
			c.warn("the run of %s has no critical path, as `until` or a VM set its makespan, or nothing ran; so the gap is not split", r.row.Broker)
			return c.settle(seconds{Untraced: a.row.Makespan}, seconds{Untraced: b.row.Makespan}, a.row.Makespan, b.row.Makespan)
		}
	}
	return c.settle(a.splitPath(c.HasDecisions), b.splitPath(c.HasDecisions), a.row.Makespan, b.row.Makespan)
}

func (c *Comparison) splitResponses(a, b *Run) error {
	first, shared := a.splitResponses(b.history, c.HasDecisions) // in turn, for memory
	second, _ := b.splitResponses(a.history, c.HasDecisions)
	if ofA, ofB := len(a.history.responses), len(b.history.responses); shared < max(ofA, ofB) {
		c.warn("the means are over different jobs, %d and %d; the causes are those of the %d that both have done", ofA, ofB, shared)
	}
	return c.settle(first, second, *a.row.MeanResponseTime, *b.row.MeanResponseTime)
}

// settle makes the parts. It rounds them to multiples of one power of two, of which sums are exact, and
// gives what rounding leaves over to the largest. Anything more than that is an error.
func (c *Comparison) settle(a, b seconds, totalA, totalB float64) error {
	size := max(totalA, totalB)
	for _, cause := range causes() {
		size = max(size, math.Abs(a[cause]), math.Abs(b[cause]))
	}
	_, exponent := math.Frexp(size)
	round := func(x float64) float64 { return math.Ldexp(math.Round(math.Ldexp(x, 49-exponent)), exponent-49) }
	c.Total = Part{A: round(totalA), B: round(totalB), Gap: round(totalA) - round(totalB)}
	for _, side := range []struct {
		broker string
		sums   seconds
		left   float64
	}{{c.A, a, c.Total.A}, {c.B, b, c.Total.B}} {
		largest := Computing
		for _, cause := range causes() {
			side.sums[cause] = round(side.sums[cause])
			if side.left -= side.sums[cause]; side.sums[cause] > side.sums[largest] {
				largest = cause
			}
		}
		if !(math.Abs(side.left) <= 1e-6*size) {
			return fmt.Errorf("the tables of %s leave %g s of its %s unexplained; `simrun verify` may say why", side.broker, side.left, c.Metric)
		}
		side.sums[largest] += side.left
	}
	c.Parts = []Part{}
	for _, cause := range causes() {
		if a[cause] != 0 || b[cause] != 0 {
			c.Parts = append(c.Parts, Part{cause, a[cause], b[cause], a[cause] - b[cause]})
		}
	}
	return nil
}
