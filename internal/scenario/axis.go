package scenario

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/traces"
)

// An axis is a swept path and its values: listed, or a range.
type axis struct {
	traces.Axis
	path     []string
	declared config.Type
	count    int64
	listed   []*config.Node
	nth      func(i int64) float64
	at       input.Position
	lacking  []string // the swept brokers that do not have this parameter
}

// rangeKeys are texts, to be read in the units of the swept key.
type rangeKeys struct {
	From   string  `required:"true"`
	To     string  `required:"true"`
	Step   string  `doc:"from each value to the next"`
	Count  int64   `min:"2" doc:"in place of step: how many values"`
	Scale  string  `choices:"linear,log" doc:"how a count of values is spaced"`
	Factor float64 `min:"1.000001" doc:"in place of step: each value over the one before"`
}

var (
	notInColumn = lazy.Regexp(`[^a-z0-9]+`)
	shortRange  = lazy.Regexp(`^(-?\d+)\.\.(-?\d+)$`)
)

func neverSwept() []string { return []string{"sweep", "repeat", "repeats", "version", tuneKey} }

func isSweepable(path []string) bool {
	return !slices.Contains(neverSwept(), path[0]) && !slices.Contains(path, "")
}

func kindOf(t config.Type) traces.Kind {
	return cmp.Or(map[reflect.Kind]traces.Kind{reflect.Int64: traces.Integer, reflect.Float64: traces.Number, reflect.Bool: traces.Bool}[t.Kind], traces.Text)
}

func newAxis(entry config.Entry, declared config.Type) (a axis, err error) {
	a = axis{path: strings.Split(entry.Key, "."), declared: declared, at: entry.Value.At}
	a.Path, a.Name = entry.Key, notInColumn().ReplaceAllString(strings.ToLower(entry.Key), "_")
	a.Kind = kindOf(declared)
	a.Unit = map[string]string{"seconds": "s", "bytes": "B", "bandwidth": "B/s", "flop": "flop", "speed": "flop/s", "watts": "W", "joules": "J"}[declared.Name]
	if !isSweepable(a.path) {
		return a, entry.At.Errorf("%q cannot be swept", a.Path)
	}
	values := entry.Value
	switch ends := shortRange().FindStringSubmatch(values.Text); {
	case ends != nil:
		return a, a.setRange(rangeKeys{From: ends[1], To: ends[2], Step: "1"})
	case values.Kind == config.Map && values.Get("from") == nil && a.Kind == traces.Text:
		return a, a.at.Errorf("%s needs a list of values; to sweep a key inside it, write its whole path, as in %s.KEY", a.Path, a.Path)
	case values.Kind == config.Map:
		var k rangeKeys
		if err := config.MustSchema[rangeKeys]().Decode(values, &k); err != nil {
			return a, err
		}
		return a, a.setRange(k)
	case values.Kind == config.Scalar:
		a.listed = []*config.Node{values}
	default:
		a.listed = values.Items
	}
	if declared.Varies && slices.ContainsFunc(a.listed, (*config.Node).IsSeries) {
		a.Kind, a.Unit = traces.Text, ""
	}
	if a.count = int64(len(a.listed)); a.count == 0 {
		return a, a.at.Errorf("%s has no values", a.Path)
	}
	if a.Path == setAxis {
		return a, checkSettings(&a)
	}
	seen := map[traces.Cell]bool{}
	for _, value := range a.listed {
		cell, err := a.cell(value)
		switch {
		case err != nil && values.Kind == config.Scalar && strings.Contains(values.Text, ","):
			return a, a.at.Errorf("%s cannot be %q; a list of values has brackets, as in [%s]", a.Path, values.Text, values.Text)
		case err != nil:
			return a, err
		case value.Kind == config.Null && a.Path == "seed":
			return a, value.At.Errorf("a swept seed must be a number")
		case seen[cell]:
			return a, value.At.Errorf("%s has the value %s twice; to repeat runs, use repeats", a.Path, value)
		}
		seen[cell] = true
	}
	return a, nil
}

func (a *axis) setRange(k rangeKeys) error {
	if a.Kind != traces.Integer && a.Kind != traces.Number {
		return a.at.Errorf("%s is no key that takes a number, so it cannot have a range", a.Path)
	}
	var numbers [3]float64
	for i, text := range []string{k.From, k.To, cmp.Or(k.Step, "1")} {
		cell, err := a.cell(config.NewScalar(text, a.at))
		if err != nil {
			return err
		}
		if numbers[i], _ = cell.Float(); math.Abs(numbers[i]) >= 1<<53 && a.Kind == traces.Integer {
			return a.at.Errorf("%s is too large for a range; list the values", text)
		}
	}
	from, to, step := numbers[0], numbers[1], numbers[2]
	last := float64(k.Count - 1) // the index of the last value
	switch log := k.Scale == "log" || k.Factor != 0; {
	case !(from <= to) || math.IsInf(to-from, 0) || step <= 0:
		return a.at.Errorf("a range rises from a finite from to a finite to, by a positive step")
	case k.Step != "" && (k.Count != 0 || log) || k.Factor != 0 && (k.Count != 0 || k.Scale == "linear"):
		return a.at.Errorf("a range takes one of step, count, count with scale: log, and factor")
	case log && from <= 0:
		return a.at.Errorf("a logarithmic range must start above 0")
	case k.Factor != 0:
		last, a.nth = math.Log(to/from)/math.Log(k.Factor), func(i int64) float64 { return from * math.Pow(k.Factor, float64(i)) }
	case k.Count != 0 && log:
		a.nth = func(i int64) float64 { return from * math.Pow(to/from, float64(i)/last) }
	case k.Count != 0:
		a.nth = func(i int64) float64 { return (float64(from*(last-float64(i))) + float64(to*float64(i))) / last }
	case log || k.Step == "" && a.Kind == traces.Number:
		return a.at.Errorf("the range needs a step, a count or a factor")
	default:
		last, a.nth = (to-from)/step, func(i int64) float64 { return from + float64(step*float64(i)) }
	}
	const rounding = 1e-9 // so that 0.1 to 0.3 by 0.1 reaches its end
	a.count = int64(min(last+rounding, mostRuns)) + 1
	// Values lie closest at the start, and once 1 apart they cannot round alike.
	for i := int64(1); i < a.count && (i == 1 || a.Kind == traces.Integer && a.nth(i)-a.nth(i-1) < 1); i++ {
		if a.value(i).Text == a.value(i-1).Text {
			return a.at.Errorf("the range has the value %s twice; ask for fewer", a.value(i).Text)
		}
	}
	return nil
}

// value drops what only rounding added to a range's number, so that 0.1 + 0.2 is 0.3.
func (a *axis) value(i int64) *config.Node {
	switch {
	case a.listed != nil:
		return a.listed[i]
	case a.Kind == traces.Integer:
		return config.NewScalar(strconv.FormatInt(int64(math.Round(a.nth(i))), 10), a.at)
	}
	x := a.nth(i)
	if math.Abs(x) < 1e-12*math.Abs(a.nth(0)) { // the residue of passing through 0
		x = 0
	}
	if short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64); math.Abs(short-x) <= 1e-14*math.Abs(x) {
		x = short
	}
	return config.NewScalar(strconv.FormatFloat(x, 'g', -1, 64), a.at)
}

func (a *axis) depth() int {
	if a.Path == setAxis {
		return math.MaxInt
	} else if a.path[len(a.path)-1] == config.UseKey {
		return 2*len(a.path) - 1
	}
	return 2 * len(a.path)
}

// apply returns a document with one of the axis's values, and whether that may have renamed its broker.
func (a *axis) apply(d Document, value *config.Node) (_ Document, renames bool, err error) {
	if a.Path == setAxis {
		d, err = d.WithSetting(value)
		return d, slices.ContainsFunc(value.Entries, isOfBroker), err
	}
	d, err = d.With(a.path, value)
	return d, a.Path == "broker" || a.Path == brokerUse, err // swept parameters have their own columns
}

func (a *axis) isComponent() bool { return slices.Contains(components(), a.Path) }

// cell returns a value as the runs table has it.
func (a *axis) cell(value *config.Node) (traces.Cell, error) {
	switch {
	case value.Kind == config.Null:
		return traces.Cell{}, nil
	case a.Path == setAxis: // the column broker has the rest, so that brokers pair up
		rest := &config.Node{Kind: config.Map, Entries: slices.DeleteFunc(slices.Clone(value.Entries), isOfBroker)}
		return traces.Cell{Kind: traces.Text, Text: rest.String()}, nil
	case a.isComponent() && value.Get(config.UseKey) != nil:
		return traces.Cell{Kind: traces.Text, Text: config.Contract(value)}, nil
	case a.Kind == traces.Text && value.Kind == config.Scalar:
		return traces.Cell{Kind: traces.Text, Text: value.Text}, nil
	case a.Kind == traces.Text:
		return traces.Cell{Kind: traces.Text, Text: value.String()}, nil
	case value.Kind != config.Scalar:
		return traces.Cell{}, value.At.Errorf("%s: each value must be one %s", a.Path, a.declared.Name)
	}
	parsed, err := a.declared.Parse(value.Text)
	cell := traces.Cell{Kind: a.Kind}
	switch {
	case err != nil:
		return cell, value.At.Errorf("%s: %w", a.Path, err)
	case a.Kind == traces.Integer:
		cell.Integer = parsed.Int()
	case a.Kind == traces.Number:
		cell.Number = parsed.Float()
	case parsed.Bool():
		cell.Integer = 1
	}
	return cell, nil
}
