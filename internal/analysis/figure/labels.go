package figure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
)

// Labels rename what figures show. The nil Labels rename nothing.
//
// A rule is NAME=TEXT. Both sides may hold "=", as in "pso:particles=10=PSO, n=10",
// so a rule is not split: it applies to the name that it begins with.
type Labels struct {
	rules []string
	used  []bool
	asked []string // the first few names, for a warning
}

// NewLabels checks the form of the rules. Of two for one name, the later holds.
func NewLabels(rules []string) (*Labels, error) {
	for _, rule := range rules {
		if name, text, _ := strings.Cut(rule, "="); name == "" || strings.TrimSpace(text) == "" || strings.HasSuffix(rule, "=") {
			return nil, input.Position{}.Errorf("the label %q is not NAME=TEXT, as in heft=HEFT", rule)
		}
	}
	return &Labels{rules: rules, used: make([]bool, len(rules))}, nil
}

func (l *Labels) find(name string) (text string, found bool) {
	const mostAsked = 20
	if l == nil || name == "" {
		return "", false
	}
	if len(l.asked) < mostAsked && !slices.Contains(l.asked, name) {
		l.asked = append(l.asked, name)
	}
	for i, rule := range l.rules {
		if rest, ok := strings.CutPrefix(rule, name+"="); ok {
			text, found, l.used[i] = rest, true, true
		}
	}
	return text, found
}

// Of returns the text for a name, which is the name itself if no rule applies.
func (l *Labels) Of(name string) string {
	if text, found := l.find(name); found {
		return text
	}
	return name
}

// broker lets the rule for "pso" serve for "pso:particles=10" too.
func (l *Labels) broker(name string) string {
	if text, found := l.find(name); found {
		return text
	}
	if base, parameters, found := strings.Cut(name, ":"); found {
		return l.Of(base) + ":" + parameters
	}
	return name
}

// value prefers a rule for PATH:VALUE, since two parameters may have a value in common.
func (l *Labels) value(path, value string) (text string, found bool) {
	text, found = l.find(value)
	if own, ok := l.find(path + ":" + value); ok {
		return own, true
	}
	return text, found
}

// Warnings names the rules that have renamed nothing so far.
func (l *Labels) Warnings() (warnings []string) {
	for i, rule := range l.rules {
		if l.used[i] {
			continue
		}
		warning := fmt.Sprintf("the label %q renames nothing here", rule)
		if l.asked != nil {
			warning += "; the names include " + strings.Join(l.asked, ", ")
		}
		warnings = append(warnings, warning)
	}
	return warnings
}

// Relabel renames the entries of a figure's legends, and the names along its axes.
// A Comparison needs none of this: it labels its own figures, captions included.
func (f Figure) Relabel(labels *Labels) Figure {
	f = f.WithAxes(func(_, y *Axis) {
		y.Names, y.Ticks = slices.Clone(y.Names), slices.Clone(y.Ticks)
		for i, name := range y.Names {
			y.Names[i] = labels.Of(name)
		}
		for i, tick := range y.Ticks {
			y.Ticks[i].Label = labels.Of(tick.Label)
		}
	})
	for i := range f.charts {
		f.charts[i].Legend = relabelled(f.charts[i].Legend, labels)
	}
	return f
}

func relabelled(keys []Key, labels *Labels) []Key {
	keys = slices.Clone(keys)
	for i, key := range keys {
		keys[i].Label = labels.Of(key.Label)
	}
	return keys
}
