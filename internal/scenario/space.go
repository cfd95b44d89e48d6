package scenario

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/traces"
)

// A Space is the settings that a scenario's key tune allows. A setting is a map from paths to
// values, as the axis set of a sweep takes it. Each is at some point of the unit cube.
type Space struct {
	keys    []tunedKey
	brokers []Entry
}

// A tunedKey has the values of its axis, or if it has none, those between two ends.
type tunedKey struct {
	axis
	from, to float64
	log      bool
}

// Space reads the key tune of a document.
func (r *Resolver) Space(d Document) (*Space, error) {
	written := d.root.Get(tuneKey)
	if written == nil {
		return nil, input.Position{}.Errorf("the scenario says nothing to tune; give paths and their ranges or choices, as in tune: {broker.evaluations: {from: 100, to: 10000}}")
	} else if written.Kind != config.Map || len(written.Entries) == 0 {
		return nil, written.At.Errorf("tune must map paths to ranges or choices, as in broker.evaluations: {from: 100, to: 10000}")
	}
	written, err := r.expandGlobs(written)
	if err != nil {
		return nil, err
	}
	swept, typed := d.root.Get("sweep"), d // whose sweep has the choices too, as they may name the broker
	if set := swept.Get(setAxis); set != nil {
		return nil, set.At.Errorf("a search sweeps set itself; list its values as choices of their own paths")
	}
	for _, entry := range written.Entries {
		if typed, err = typed.With([]string{"sweep", entry.Key}, entry.Value); err != nil {
			return nil, err
		}
	}
	s := &Space{brokers: r.Catalog.Brokers}
	for _, entry := range written.Entries {
		if swept.Get(entry.Key) != nil {
			return nil, entry.At.Errorf("%s is both swept and tuned; keep one", entry.Key)
		} else if first, _, _ := strings.Cut(entry.Key, "."); first == "seed" || first == setAxis || slices.Contains(neverSwept(), first) {
			return nil, entry.At.Errorf("%q cannot be tuned", entry.Key)
		}
		key, err := newTunedKey(entry, r.declaredType(typed, strings.Split(entry.Key, ".")))
		if err != nil {
			return nil, err
		}
		s.keys = append(s.keys, key)
	}
	slices.SortStableFunc(s.keys, func(a, b tunedKey) int { return a.depth() - b.depth() })
	return s, nil
}

func newTunedKey(entry config.Entry, declared config.Type) (k tunedKey, err error) {
	values, scale := entry.Value, entry.Value.Get("scale")
	k.log = scale != nil && scale.Text == "log"
	isOpen := values.Get("from") != nil && values.Get("step") == nil && values.Get("count") == nil && values.Get("factor") == nil
	if isOpen && (k.log || kindOf(declared) != traces.Integer) { // it is read as a range of its two ends
		entry.Value = values.With("count", config.NewScalar("2", values.At))
	} else {
		isOpen = false
	}
	if isEmptyRange(values, declared) {
		return k, values.At.Errorf("the range of %s is empty: to must be above from", entry.Key)
	}
	if k.axis, err = newAxis(entry, declared); err != nil {
		return k, err
	} else if k.count < 2 {
		return k, values.At.Errorf("%s has only one value, so there is nothing to tune", entry.Key)
	}
	if isOpen {
		k.from, k.to, k.count = k.nth(0), k.nth(1), 0
	}
	return k, nil
}

// isEmptyRange leaves ends that are no numbers to the axis, which says what is wrong with them.
func isEmptyRange(values *config.Node, declared config.Type) bool {
	a := axis{declared: declared}
	a.Kind = kindOf(declared)
	var ends [2]float64
	for i, key := range [...]string{"from", "to"} {
		if values.Get(key) == nil {
			return false
		}
		cell, err := a.cell(values.Get(key))
		var isNumber bool
		if ends[i], isNumber = cell.Float(); err != nil || !isNumber {
			return false
		}
	}
	return ends[0] >= ends[1]
}

// isChoice reports whether the key's values have no order. Each then has a coordinate, and the greatest wins.
func (k *tunedKey) isChoice() bool { return k.Kind == traces.Text && k.count > 2 }

func (k *tunedKey) width() int {
	if k.isChoice() {
		return int(k.count)
	}
	return 1
}

func (k *tunedKey) valueAt(point []float64) *config.Node {
	x := point[0]
	switch {
	case k.isChoice():
		return k.value(int64(slices.Index(point, slices.Max(point))))
	case k.count > 0:
		return k.value(min(k.count-1, int64(x*float64(k.count))))
	case k.log:
		x = k.from * math.Pow(k.to/k.from, x)
	default:
		x = k.from + float64(x*(k.to-k.from))
	}
	// Digits beyond these would be noise, and would keep a search from meeting a setting again.
	const digits = 4
	magnitude := k.to - k.from
	if k.log {
		magnitude = min(magnitude, x)
	}
	decimals := digits - 1 - int(math.Floor(math.Log10(magnitude)))
	if k.Kind == traces.Integer {
		decimals = 0
	}
	unit := math.Pow10(-decimals)
	x, _ = strconv.ParseFloat(strconv.FormatFloat(math.Round(x/unit)*unit, 'g', 15, 64), 64)
	return config.NewScalar(strconv.FormatFloat(min(max(x, k.from), k.to), 'f', -1, 64), k.at)
}

// Width returns the number of coordinates of a point.
func (s *Space) Width() (width int) {
	for i := range s.keys {
		width += s.keys[i].width()
	}
	return width
}

// Ordered returns the coordinates along which near points have near values.
func (s *Space) Ordered() (coordinates []int) {
	next := 0
	for i := range s.keys {
		if k := &s.keys[i]; k.Kind == traces.Number || k.Kind == traces.Integer {
			coordinates = append(coordinates, next)
		}
		next += s.keys[i].width()
	}
	return coordinates
}

// IsSmooth reports whether every key takes any number between two ends.
func (s *Space) IsSmooth() bool {
	return !slices.ContainsFunc(s.keys, func(k tunedKey) bool { return k.count > 0 || k.Kind == traces.Integer })
}

// At returns the setting at a point.
func (s *Space) At(point []float64) *config.Node {
	values := make([]*config.Node, len(s.keys))
	for i := range s.keys {
		k := &s.keys[i]
		values[i], point = k.valueAt(point[:k.width()]), point[k.width():]
	}
	return s.setting(values)
}

// setting leaves out the parameters that a chosen broker lacks.
func (s *Space) setting(values []*config.Node) *config.Node {
	setting := &config.Node{Kind: config.Map}
	var broker Entry
	for i, value := range values {
		k := &s.keys[i]
		if k.Path == "broker" || k.Path == brokerUse {
			spec, _ := config.Expand(value) // an error leaves it without a name, and is met in the check
			broker, _ = definition.Find(s.brokers, spec.Get(config.UseKey))
		} else if name, is := k.parameter(); is && broker.Name != "" && broker.Params().Field(name) == nil && s.someChoiceHas(name) {
			continue
		}
		setting.Entries = append(setting.Entries, config.Entry{Key: k.Path, At: k.at, Value: value})
	}
	return setting
}

func (s *Space) someChoiceHas(parameter string) bool {
	return slices.ContainsFunc(s.keys, func(k tunedKey) bool {
		return (k.Path == "broker" || k.Path == brokerUse) && slices.ContainsFunc(k.listed, func(value *config.Node) bool {
			spec, _ := config.Expand(value)
			broker, known := definition.Find(s.brokers, spec.Get(config.UseKey))
			return known && broker.Params().Field(parameter) != nil
		})
	})
}

// All returns every setting, some perhaps twice, or nil if there are more than so many.
func (s *Space) All(most int) (all []*config.Node) {
	size := int64(1)
	for i := range s.keys {
		if size *= s.keys[i].count; size == 0 || size > int64(most) {
			return nil
		}
	}
	for n := range size {
		values := make([]*config.Node, len(s.keys))
		for i := range slices.Backward(s.keys) {
			values[i], n = s.keys[i].value(n%s.keys[i].count), n/s.keys[i].count
		}
		all = append(all, s.setting(values))
	}
	return all
}

// Samples returns settings to check before a search: each listed value and both ends of each range, with the other keys at their middle.
func (s *Space) Samples() (samples []*config.Node) {
	middle := make([]*config.Node, len(s.keys))
	for i := range s.keys {
		middle[i] = s.keys[i].valueAt(slices.Repeat([]float64{0.5}, s.keys[i].width()))
	}
	for i := range s.keys {
		values := s.keys[i].listed
		if values == nil {
			values = []*config.Node{s.keys[i].valueAt([]float64{0}), s.keys[i].valueAt([]float64{1})}
		}
		for _, value := range values {
			samples = append(samples, s.setting(slices.Concat(middle[:i], []*config.Node{value}, middle[i+1:])))
		}
	}
	return samples
}

// AtEnds returns the paths that a setting has at an end of their ranges, unless the key itself allows no more.
func (s *Space) AtEnds(setting *config.Node) (paths []string) {
	for i := range s.keys {
		k := &s.keys[i]
		value := setting.Get(k.Path)
		if value == nil || k.listed != nil {
			continue
		}
		x, _ := strconv.ParseFloat(value.Text, 64)
		if value.Text == k.valueAt([]float64{0}).Text && x != 0 && x > k.declared.Least || value.Text == k.valueAt([]float64{1}).Text && x < k.declared.Most {
			paths = append(paths, k.Path)
		}
	}
	return paths
}
