package scenario

import (
	"maps"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/traces"
)

const brokerUse = "broker." + config.UseKey

// parameter returns the parameter of the broker that an axis sweeps, or is within.
func (a *axis) parameter() (key string, is bool) {
	if a.path[0] != "broker" || len(a.path) == 1 || a.Path == brokerUse {
		return "", false
	}
	return a.path[1], true
}

// nameBrokers finds the axis that chooses the broker, and the name at each of its values.
func (s *Sweep) nameBrokers() {
	s.chooser, s.brokers = -1, []string{""}
	for _, path := range []string{"broker", brokerUse} { // the latter overrides
		i := slices.IndexFunc(s.axes, func(a axis) bool { return a.Path == path })
		if i < 0 {
			continue
		}
		s.chooser, s.brokers = i, make([]string, s.axes[i].count)
		for v, value := range s.axes[i].listed {
			d, err := s.Document.With(s.axes[i].path, value)
			if use := d.root.Get("broker").Get(config.UseKey); err == nil && use != nil { // else the check finds it
				s.brokers[v] = use.Text
			}
		}
	}
}

// A record is the scenario of a result, and which of its brokers lacked which parameters.
type record struct {
	document Document
	lacking  map[string][]string
}

// lackingOf is nil unless a document is the result's own, unchanged.
func (r record) lackingOf(d Document) map[string][]string {
	if d != r.document {
		return nil
	}
	lacking := map[string][]string{}
	maps.Copy(lacking, r.lacking)
	return lacking
}

// findLacking notes which swept brokers lack each swept parameter. A result says so itself,
// as the program that made it may have had other brokers.
func (r *Resolver) findLacking(s *Sweep, recorded map[string][]string) {
	for i := range s.axes {
		a := &s.axes[i]
		key, isParameter := a.parameter()
		if !isParameter || s.chooser < 0 {
			continue
		} else if recorded != nil {
			a.lacking = recorded[a.Path]
			continue
		}
		for _, entry := range r.entriesOf(s.brokers) {
			if entry.Params().Field(key) == nil {
				a.lacking = append(a.lacking, entry.Name)
			}
		}
		if s.firstWith(a) < 0 { // a mistake, which the check reports
			a.lacking = nil
		}
	}
}

// entriesOf returns the known ones among some brokers, each once.
func (r *Resolver) entriesOf(names []string) (entries []Entry) {
	for _, name := range names {
		entry, known := definition.Find(r.Catalog.Brokers, &config.Node{Text: name})
		if known && !slices.ContainsFunc(entries, func(e Entry) bool { return e.Name == name }) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// Lacking returns, by the path of a swept parameter, the swept brokers that do not have it.
func (s *Sweep) Lacking() map[string][]string {
	lacking := map[string][]string{}
	for _, a := range s.axes {
		if a.lacking != nil {
			lacking[a.Path] = a.lacking
		}
	}
	return lacking
}

// firstWith returns the first of the brokers to which an axis applies, or -1.
func (s *Sweep) firstWith(a *axis) int {
	return slices.IndexFunc(s.brokers, func(name string) bool { return !slices.Contains(a.lacking, name) })
}

// width returns how many values of an axis go with one of the brokers.
func (s *Sweep) width(axis, broker int) int64 {
	if axis == s.chooser || slices.Contains(s.axes[axis].lacking, s.brokers[broker]) {
		return 1
	}
	return s.axes[axis].count
}

// countCombinations counts those of each broker, and the runs of all.
func (s *Sweep) countCombinations() {
	s.Runs, s.combinations = 0, make([]int64, len(s.brokers))
	for broker := range s.brokers {
		s.combinations[broker] = 1
		for i := range s.axes {
			s.combinations[broker] *= s.width(i, broker)
		}
		s.Runs += s.combinations[broker] * s.repeats
	}
}

// digits returns the index on each axis of the nth combination. They are in the order of a count
// through all axes, which passes over those where a broker is beyond the first value of a parameter that it lacks.
func (s *Sweep) digits(nth int64) []int64 {
	digits := make([]int64, len(s.axes))
	left := slices.Clone(s.combinations) // of each broker, that begin with the digits so far
	for i, a := range s.axes {
		if i == s.chooser {
			for nth >= left[digits[i]] {
				nth -= left[digits[i]]
				digits[i]++
			}
			chosen := left[digits[i]]
			clear(left)
			left[digits[i]] = chosen
			continue
		}
		var atFirst, atEachOther int64
		for broker := range left {
			left[broker] /= s.width(i, broker)
			atFirst += left[broker]
			if s.width(i, broker) == a.count {
				atEachOther += left[broker]
			}
		}
		if nth < atFirst {
			continue
		}
		digits[i], nth = 1+(nth-atFirst)/atEachOther, (nth-atFirst)%atEachOther
		for broker := range left {
			if s.width(i, broker) < a.count {
				left[broker] = 0
			}
		}
	}
	return digits
}

// checkParameters explains the usual slips in sweeping a parameter beside several brokers.
func (r *Resolver) checkParameters(s *Sweep) error {
	entries := r.entriesOf(s.brokers)
	if len(entries) < 2 || slices.ContainsFunc(s.brokers, func(name string) bool { return !slices.Contains(definition.Names(entries), name) }) {
		return nil // the broker's own message will do
	}
	var known []string
	for _, entry := range entries {
		for _, field := range entry.Params().Fields {
			if !slices.Contains(known, field.Key) {
				known = append(known, field.Key)
			}
		}
	}
	for _, a := range s.axes {
		switch key, isParameter := a.parameter(); {
		case len(a.path) > 1 && topKeys().Field(a.path[0]) == nil && slices.Contains(s.brokers, a.path[0]):
			return misspelt(&a, a.path[1:])
		case !isParameter || slices.Contains(known, key) || a.count == 1 && a.value(0).Kind == config.Null:
		case len(a.path) > 2 && slices.Contains(s.brokers, key):
			return misspelt(&a, a.path[2:])
		default:
			return a.at.Errorf("none of the swept brokers takes %s: %w", a.Path, input.Unknown("key", key, known))
		}
	}
	return r.checkNoInnerAxis(s)
}

// misspelt is for a path that has the name of a broker before its parameter.
func misspelt(a *axis, parameter []string) error {
	return a.at.Errorf("write broker.%s for %s; it holds for the swept brokers that have the parameter", strings.Join(parameter, "."), a.Path)
}

// checkNoInnerAxis refuses a list of values for one number, within an entry of the swept brokers.
func (r *Resolver) checkNoInnerAxis(s *Sweep) error {
	for _, value := range s.axes[s.chooser].listed {
		spec, _ := config.Expand(value) // an error has left it without a name
		entry, named := definition.Find(r.Catalog.Brokers, spec.Get(config.UseKey))
		if !named {
			continue
		}
		for _, e := range spec.Entries {
			if field := entry.Params().Field(e.Key); field != nil && e.Value.Kind == config.List && kindOf(field.Type) != traces.Text {
				return value.At.Errorf("%s takes one value; to sweep it, give it an axis of its own, broker.%[1]s: %s", e.Key, e.Value)
			}
		}
	}
	return nil
}
