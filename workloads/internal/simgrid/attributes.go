package simgrid

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/units"
	"github.com/gridloom/gridloom/workloads/internal/xmlwalk"
)

// attributes reads those of one element, and keeps the first error for finish.
// An empty attribute counts as absent, as in SimGrid.
type attributes struct {
	element *xmlwalk.Element
	asked   []string
	err     error
}

func attributesOf(e *xmlwalk.Element) *attributes { return &attributes{element: e} }

// finish returns the first error. An attribute that nobody asked for comes before
// the others, since a misspelling explains a missing one.
func (a *attributes) finish() error {
	for _, given := range a.element.Attributes {
		if !slices.Contains(a.asked, given.Name) {
			slices.Sort(a.asked)
			return fmt.Errorf("<%s>: %w", a.element.Name, input.Unknown("attribute", given.Name, slices.Compact(a.asked)))
		}
	}
	return a.err
}

// finishEmpty is finish for an element that cannot have children.
func (a *attributes) finishEmpty() error {
	if err := a.finish(); err != nil {
		return err
	}
	return refuseChildren(a.element)
}

func refuseChildren(e *xmlwalk.Element) error {
	return e.Children(func(child *xmlwalk.Element) error {
		return fmt.Errorf("<%s> cannot be inside <%s>; close that first", child.Name, e.Name)
	})
}

func (a *attributes) check(name string, err error) {
	if a.err == nil && err != nil {
		a.err = fmt.Errorf("%s of <%s>: %w", name, a.element.Name, err)
	}
}

func (a *attributes) optional(name string) string {
	a.asked = append(a.asked, name)
	return a.element.Attribute(name)
}

func (a *attributes) required(name string) string {
	text := a.optional(name)
	if text == "" && a.err == nil {
		a.err = fmt.Errorf("<%s> needs the attribute %s", a.element.Name, name)
	}
	return text
}

// choice returns one of the choices, by default the first. Case does not matter.
func (a *attributes) choice(name string, choices ...string) string {
	text := a.optional(name)
	if i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, text) }); i >= 0 {
		return choices[i]
	}
	if text != "" {
		a.check(name, input.Unknown("value", text, choices))
	}
	return choices[0]
}

// whole returns a whole number in a range, by default the least.
func (a *attributes) whole(name string, least, most int) int {
	text := strings.TrimSpace(a.optional(name))
	if text == "" {
		return least
	}
	n, err := parseWhole(strings.TrimSuffix(text, ".0"), least, most)
	a.check(name, err)
	return n
}

// parseWhole returns least with an error, so that the result is always in range.
func parseWhole(text string, least, most int) (int, error) {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n < least || n > most {
		return least, fmt.Errorf("%q is not a whole number from %d to %d", text, least, most)
	}
	return n, nil
}

func (a *attributes) finite(name string, value float64) float64 {
	if math.IsInf(value, 0) {
		a.check(name, fmt.Errorf("it must be finite, not %s", a.element.Attribute(name)))
	}
	return value
}

func (a *attributes) bandwidth(name string) float64 {
	var bandwidth units.Bandwidth
	a.check(name, bandwidth.Parse(a.required(name)))
	return a.finite(name, float64(bandwidth))
}

// bandwidthOrZero reads the bandwidth of a link that is left out if it has none.
func (a *attributes) bandwidthOrZero(name string) float64 {
	text := a.optional(name)
	if number, err := strconv.ParseFloat(strings.TrimRight(text, "kKMGTiBbps"), 64); text == "" || err == nil && number == 0 {
		return 0
	}
	return a.bandwidth(name)
}

// latency returns a time, by default 0.
func (a *attributes) latency(name string) float64 {
	var latency units.Seconds
	if text := a.optional(name); text != "" {
		a.check(name, latency.Parse(text))
	}
	return a.finite(name, float64(latency))
}

// decimalComma is a speed such as 1,5Gf, which as a list would begin with one of 1 flop/s.
var decimalComma = lazy.Regexp(`^\s*\d{1,3},\d+\s*[a-zA-DF-Z]`)

// speeds returns the speed in each P-state; there is at least one. A speed may be 0.
func (a *attributes) speeds() (speeds []float64) {
	name := "speed"
	if a.element.Attribute(name) == "" && a.element.Attribute("power") != "" {
		name = "power" // version 3
	}
	if strings.Count(a.required(name), ",") >= mostStates {
		a.check(name, fmt.Errorf("a host can have at most %d pstates", mostStates))
		return []float64{0}
	}
	if decimalComma().MatchString(a.required(name)) {
		a.check(name, fmt.Errorf("the comma in %.60q separates pstates; use a point for decimals, or give each speed its unit", a.required(name)))
	}
	for text := range strings.SplitSeq(a.required(name), ",") {
		var speed units.Speed
		if none := units.Flop(0); none.Parse(text) != nil || none != 0 {
			a.check(name, speed.Parse(text))
		}
		speeds = append(speeds, a.finite(name, float64(speed)))
	}
	return speeds
}

// refuseOff refuses what version 3 declares to be switched off at the start.
func (a *attributes) refuseOff() {
	if a.choice("state", "ON", "OFF") == "OFF" {
		a.check("state", fmt.Errorf("OFF is not supported; remove the <%s>, or make it ON", a.element.Name))
	}
}
