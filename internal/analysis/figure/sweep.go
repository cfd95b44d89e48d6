package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/internal/input"
)

// A Comparison draws what compare finds on one metric. A broker keeps its style,
// whichever others are shown.
type Comparison struct {
	*compare.Result
	palette Palette
	labels  *Labels
	sweep   *compare.Sweep
	shown   []int // indexes in the overall group
}

// mostShown brokers make a figure as high as a page.
const mostShown = 60

// Compare compares a sweep's brokers, and shows those named, or else all.
func Compare(sweep *compare.Sweep, palette Palette, options compare.Options, brokers ...string) (*Comparison, error) {
	sweep, err := sweep.Where(options.Where)
	if err != nil {
		return nil, err
	}
	options.Where = nil
	result, err := sweep.Compare(options)
	if err != nil {
		return nil, err
	}
	c := &Comparison{Result: result, palette: palette, sweep: sweep}
	for _, name := range brokers {
		brokerIndex, err := sweep.BrokerIndex(name)
		if err != nil {
			return nil, err
		} else if !slices.Contains(c.shown, brokerIndex) {
			c.shown = append(c.shown, brokerIndex)
		}
	}
	if all := len(result.Overall.Brokers); len(brokers) == 0 {
		for brokerIndex := range min(all, mostShown) {
			c.shown = append(c.shown, brokerIndex)
		}
		if all > mostShown {
			c.Warnings = append(c.Warnings, fmt.Sprintf("the figures show only the first %d of %d brokers", mostShown, all))
		}
	}
	return c, nil
}

// WithLabels renames brokers, metrics, parameters and their values in the figures and tables.
func (c *Comparison) WithLabels(labels *Labels) *Comparison {
	c.labels = labels
	return c
}

// Figures returns those of the means, distribution, cdf, differences, matrix and Pareto
// front that have something to show. See also Curve and Heatmap.
func (c *Comparison) Figures() []Figure {
	figures := drawAll(c.offers())
	if front, err := c.Front(); err == nil {
		figures = append(figures, front)
	}
	return figures
}

// Figure draws only one of those, but for the front, or says why it would be empty.
func (c *Comparison) Figure(name string) (figures []Figure, why string) {
	offers := slices.DeleteFunc(c.offers(), func(o offer) bool { return o.name != name })
	return drawAll(offers), whyNot(offers, name)
}

func (c *Comparison) offers() []offer {
	noMeans := cmp.Or(unless(c.hasMeans(), "no instance has "+c.Metric.Name+" for every broker"), c.allZero())
	noSpread := cmp.Or(noMeans, unless(c.Overall.Shared > 1, "a distribution needs two instances, and the brokers share one"))
	paired := c.shows(func(b compare.Broker) bool { return b.Difference != nil && b.Difference.Mean != nil })
	opposed := slices.ContainsFunc(c.shown, func(other int) bool {
		return c.shows(func(b compare.Broker) bool { return b.Versus != nil && b.Versus[other] != compare.Tally{} })
	})
	return []offer{
		{"means", noMeans, c.means},
		{"distribution", noSpread, c.distribution},
		{"cdf", noSpread, c.cdf},
		{"differences", cmp.Or(unless(paired, "no other broker has "+c.Metric.Name+" on an instance of the baseline's"), c.allZero()), c.differences},
		{"matrix", cmp.Or(unless(opposed, "it needs 2 to 100 brokers that have "+c.Metric.Name+" on the same instance"), c.allZero()), c.matrix},
	}
}

func (c *Comparison) hasMeans() bool {
	return c.shows(func(b compare.Broker) bool { return b.Shared.Mean != nil })
}

func (c *Comparison) allZero() string {
	return unless(!c.sweep.IsZero(c.Metric), c.Metric.Name+" is 0 in every run")
}

// Tables returns the overall tables of compare, with the brokers' labels.
func (c *Comparison) Tables() []compare.Table {
	g := c.Overall
	g.Brokers, g.Baseline = slices.Clone(g.Brokers), c.labels.broker(g.Baseline)
	for brokerIndex := range g.Brokers {
		g.Brokers[brokerIndex].Name = c.name(brokerIndex)
	}
	return c.Result.Tables(g)
}

func (c *Comparison) name(brokerIndex int) string {
	return c.labels.broker(c.Overall.Brokers[brokerIndex].Name)
}

func (c *Comparison) shows(holds func(compare.Broker) bool) bool {
	return slices.ContainsFunc(c.shown, func(brokerIndex int) bool { return holds(c.Overall.Brokers[brokerIndex]) })
}

func (c *Comparison) names(brokerIndexes []int) (names []string) {
	for _, brokerIndex := range brokerIndexes {
		names = append(names, c.name(brokerIndex))
	}
	return names
}

// caption adds which way is better, and what may mislead.
func (c *Comparison) caption(format string, args ...any) string {
	better := " Lower is better."
	if c.Metric.HigherIsBetter {
		better = " Higher is better."
	}
	return fmt.Sprintf(format, args...) + better + c.Overall.Cautions()
}

// intervals ends a caption's first words, for estimates on up to n draws.
func intervals(n int, drawnAs string) string {
	if n < 2 {
		return ", without intervals, which need two draws (seeds or repeats) that differ"
	}
	return ", with 95% confidence intervals over the draws (seeds and repeats)" + drawnAs
}

// sharedInstances says which instances the means are on.
func (c *Comparison) sharedInstances() string {
	switch g := c.Overall; {
	case g.Shared < g.Instances:
		return fmt.Sprintf("the %s of %s instances that all brokers with figures share", numeral(float64(g.Shared), 0), numeral(float64(g.Instances), 0))
	case g.Shared == 1:
		return "the only instance"
	default:
		return numeral(float64(g.Shared), 0) + " instances"
	}
}

// metricName is a metric as it stands in a sentence.
func (c *Comparison) metricName(m compare.Metric) string {
	if label, found := c.labels.find(m.Name); found {
		return label
	}
	if name, ok := map[string]string{
		"slr": "SLR", "slatah": "SLATAH", "pdm": "PDM", "vms": "VMs", "vms_rejected": "VMs rejected", "max_wait": "longest wait",
		"plan_seconds": "planning time", "wall_seconds": "wall time", "bytes_moved": "data moved",
		"energy_compute": "computing energy", "energy_data": "data access energy", "energy_idle": "idle energy", "energy_transfers": "energy of transfers",
		"p50_response_time": "median response time", "p95_response_time": "95th percentile of response time",
		"p99_response_time": "99th percentile of response time", "job_deadlines_met": "jobs on time",
	}[m.Name]; ok {
		return name
	}
	return strings.ReplaceAll(m.Name, "_", " ")
}

// metricTitle begins with a capital, unless the user has chosen it.
func (c *Comparison) metricTitle(m compare.Metric) string {
	name := c.metricName(m)
	if _, found := c.labels.find(m.Name); found {
		return name
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

// MetricTitle names a metric as an axis does.
func MetricTitle(m compare.Metric) string { return new(Comparison).metricTitle(m) }

// IsShare reports whether a metric goes from 0 to 1, and is shown in percent.
func IsShare(m compare.Metric) bool {
	return slices.Contains([]string{"utilization", "store_utilization", "efficiency", "demand_served", "slatah", "pdm", "job_deadlines_met", "hit_ratio"}, m.Name)
}

// metricAxis stops at 0 unless some run has a value below it.
func (c *Comparison) metricAxis(m compare.Metric) Axis {
	axis := noRange(c.metricTitle(m), Unit(m.Unit))
	if IsShare(m) {
		axis.Unit = Percent
	} else if m.Unit == "1/s" { // which takes no prefix
		axis.Label, axis.Unit = axis.Label+", jobs per second", ""
	}
	axis.unsigned = !c.sweep.IsSigned(m)
	return axis
}

// cutOff is a caption's sentence on intervals that their axes do not hold.
func cutOff(axes ...Axis) string {
	return unless(!slices.ContainsFunc(axes, func(a Axis) bool { return a.unsigned && a.Min < 0 }), " Intervals are cut off at 0.")
}

// An estimate has NaN for what the sample does not define.
type estimate struct{ mean, low, high float64 }

func orNaN(x *float64) float64 {
	if x == nil {
		return math.NaN()
	}
	return *x
}

func estimateOf(e stats.Estimate) estimate {
	return estimate{orNaN(e.Mean), orNaN(e.Low), orNaN(e.High)}
}

// span makes an axis hold estimates. It is logarithmic if the means span two decades
// and the intervals stay above 0.
func (a *Axis) span(estimates ...estimate) {
	for _, e := range estimates {
		a.cover(e.mean)
	}
	a.Log = a.Min > 0 && a.Max >= 100*a.Min
	for _, e := range estimates {
		a.cover(e.low, e.high)
	}
	a.Log = a.Log && a.Min > 0
	a.pad()
}

// pad keeps marks off the ends of a linear axis, but for an end at 0.
func (a *Axis) pad() {
	if margin := (a.Max - a.Min) / 50; !a.Log && finite(margin) {
		if a.Min < 0 || a.Min > margin {
			a.Min -= margin
		}
		if a.Max != 0 {
			a.Max += margin
		}
	}
}

// rows is a chart with a row for each name, from the top down.
func rows(x Axis, names []string) Chart {
	return Chart{X: x, Y: Axis{Names: names, Reverse: true}, Height: vg.Length(len(names))*10 + min(vg.Length(len(names))*4, 24)}
}

// dot draws an estimate in a row.
func (f Frame) dot(style Style, e estimate, row int) {
	f.interval(style.Color, e.low, float64(row), e.high, float64(row))
	f.Mark(style, e.mean, float64(row))
}

func (f Frame) upright(x float64) {
	f.Line(Style{Color: Grey, Width: 0.7}, []float64{x, x}, []float64{f.y.Min, f.y.Max})
}

func nothingToDraw(what string) error {
	return input.Position{}.Errorf("there is nothing to draw: no instance has %s for every broker", what)
}
