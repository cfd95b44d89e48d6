package compare

import (
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/traces"
)

// The metrics that lead: that of a static problem, and that of a stream.
const (
	makespan     = "makespan"
	responseTime = "mean_response_time"
)

// IsStream reports whether a run's jobs arrived over time. Its makespan then says little more than when the last one came.
func IsStream(m *traces.Metrics) bool { return m.ArrivalSpan != nil && *m.ArrivalSpan > 0 }

// A Metric is a figure of the runs table, and which way is better.
type Metric struct {
	Name           string `json:"name"`
	HigherIsBetter bool   `json:"higher_is_better"`
	Unit           string `json:"-"` // its symbol, or nothing for a count, a ratio or money
}

// Metrics returns the names that can be compared on, those of a result's own metrics first.
func Metrics(own ...traces.Metric) (names []string) {
	for _, m := range own {
		names = append(names, m.Name)
	}
	for field := range reflect.TypeFor[traces.Metrics]().Fields() {
		if name := field.Tag.Get("json"); !slices.Contains(names[:len(own)], name) {
			names = append(names, name)
		}
	}
	return names
}

// UsuallyHigher returns the metrics of which more is better, unless the options say otherwise.
func UsuallyHigher() []string {
	return []string{"speedup", "efficiency", "utilization", "tasks_done", "demand_served", "jobs_done", "job_deadlines_met", "throughput", "fairness", "hit_ratio", "jobs_sold", "revenue", "profit"}
}

// HasAccounts reports whether the sites' profit says more than the cost does: jobs were sold, or paid-for hosts have an energy bill.
func HasAccounts(m *traces.Metrics) bool {
	return m.Profit != nil && (m.JobsSold != nil || m.EnergyCost != nil)
}

// Resolve returns the metric that the options name, among the built-in ones and a result's own.
func (o Options) Resolve(own []traces.Metric) (Metric, error) { return o.metric(o.Metric, own) }

func (o Options) metric(name string, own []traces.Metric) (Metric, error) {
	m := Metric{name, slices.Contains(UsuallyHigher(), name), builtInUnit(name)}
	switch i := slices.Index(Metrics(own...), name); {
	case i < 0:
		return Metric{}, unknown("metric", name, Metrics(own...))
	case i < len(own):
		m.HigherIsBetter, m.Unit = own[i].HigherIsBetter, own[i].Unit
	}
	maximize, minimize := slices.Contains(o.Maximize, name), slices.Contains(o.Minimize, name)
	if maximize && minimize {
		return Metric{}, input.Position{}.Errorf("%s cannot be both maximized and minimized", name)
	}
	m.HigherIsBetter = maximize || m.HigherIsBetter && !minimize
	return m, nil
}

// Loss turns a value, or a difference, so that lower is better.
func (m Metric) Loss(value float64) float64 {
	if m.HigherIsBetter {
		return -value
	}
	return value
}

func builtInUnit(name string) string {
	switch name {
	case "makespan", "planned_makespan", "recorded_makespan", "lower_bound", "mean_wait", "max_wait", "recorded_mean_wait", "mean_turnaround", "transfer_time", "plan_seconds", "wall_seconds",
		responseTime, "p50_response_time", "p95_response_time", "p99_response_time", "arrival_span":
		return "s"
	case "throughput":
		return "1/s"
	case "energy", "energy_compute", "energy_data", "energy_idle", "energy_transfers":
		return "J"
	case "bytes_moved":
		return "B"
	case "carbon":
		return "g"
	default:
		return ""
	}
}

// describe gives the name, the unit if the name does not, and the direction.
func (m Metric) describe() string {
	unit := map[string]string{"s": " in seconds", "J": " in joules", "g": " in grams", "W": " in watts", "B": " in bytes", "1/s": " in jobs per second"}[m.Unit]
	if strings.Contains(m.Name, strings.TrimPrefix(unit, " in ")) {
		unit = ""
	}
	if m.HigherIsBetter {
		return m.Name + unit + " (higher is better)"
	}
	return m.Name + unit + " (lower is better)"
}

// valueOf returns the cell's number, or NaN if it has no finite one.
func valueOf(cell traces.Cell) float64 {
	if x, ok := cell.Float(); ok && !math.IsInf(x, 0) {
		return x
	}
	return math.NaN()
}

func unknown(kind, name string, known []string) error {
	return input.Position{}.Locate(input.Unknown(kind, name, known))
}
