package figure

import (
	"fmt"
	"hash/fnv"
	"math"

	"github.com/gridloom/gridloom/internal/analysis/timeline"
)

// The shades of an aggregate are those of the kinds, then those of owners, and then that of all others.
const (
	firstOwnerShade = uint8(timeline.Stay + 1)
	othersShade     = firstOwnerShade + uint8(len(ownerColors))
)

// SharedColoring is one for all of some runs, whatever is shown of them. It also returns those of [Colorings] that they can have.
func SharedColoring(name string, logs ...*timeline.Log) (c Coloring, possible []string, err error) {
	var r timeline.Run
	for _, by := range []timeline.Division{timeline.ByKind, timeline.ByUser} {
		if r.Owners[by] = timeline.Census(by, math.MaxInt, logs...); r.Owners[by] != nil {
			possible = append(possible, by.String())
		}
	}
	if r.Owners[timeline.ByJob] = timeline.Census(timeline.ByJob, timeline.MostOwners, logs...); r.Owners[timeline.ByJob] != nil {
		possible = append(possible, timeline.ByJob.String(), timeline.ByTask.String())
	}
	if name == timeline.ByTask.String() || len(r.Owners[timeline.ByJob]) == 1 { // it takes long to find the stages of a long stream
		r.Owners[timeline.ByTask] = timeline.Census(timeline.ByTask, timeline.MostOwners, logs...)
	}
	c, err = NewColoring(&r, name)
	return c, append(possible, "none"), err
}

// Name is the one of [Colorings] that it goes by.
func (c Coloring) Name() string {
	if !c.ByOwner() {
		return "none"
	}
	return c.by.String()
}

// place returns an owner's in ownerColors, if it has one.
func (c Coloring) place(owner string) (place int, has bool) {
	if !c.uncounted {
		place, has = c.places[owner]
		return place, has
	}
	hash := fnv.New32a()
	hash.Write([]byte(owner))
	return int(hash.Sum32() % uint32(len(ownerColors))), owner != ""
}

// Shading gives the bars of an aggregate the places of their fills in [Coloring.Shades].
func (c Coloring) Shading() timeline.Shading {
	return timeline.Shading{By: c.by, Of: func(kind timeline.Kind, owner string) uint8 {
		if !c.isOwnedBy(kind, owner) {
			return uint8(kind)
		} else if place, has := c.place(owner); has {
			return firstOwnerShade + uint8(place)
		}
		return othersShade
	}}
}

// Shades returns the colours of an aggregate. One that repeats has no label.
func (c Coloring) Shades(labels *Labels) (keys []Key) {
	for kind := range timeline.Stay + 1 {
		keys = append(keys, swatch(kind.String(), c.OfKind(kind, false)))
	}
	for _, paint := range ownerColors {
		keys = append(keys, swatch("", rgb(paint)))
	}
	for owner, place := range c.places {
		if !c.repeats() {
			keys[int(firstOwnerShade)+place].Label = owner
		}
	}
	return relabelled(append(keys, swatch("others", otherOwners)), labels)
}

// Legend names the shades that some runs use, and the mark of a critical path if they have one.
func (c Coloring) Legend(used [timeline.Shades]bool, hasPath bool) (keys []Key) {
	shades := c.Shades(nil)
	if c.repeats() {
		keys = []Key{c.repeatingKey(len(c.owners))}
	}
	for i := range shades {
		if at := (i + int(firstOwnerShade)) % len(shades); used[at] && shades[at].Label != "" { // owners first
			keys = append(keys, shades[at])
		}
	}
	if hasPath {
		keys = append(keys, c.criticalKey())
	}
	return keys
}

func (c Coloring) repeatingKey(owners int) Key {
	if c.uncounted {
		return swatch(fmt.Sprintf("%vs, in colours that repeat", c.by), rgb(ownerColors[0]))
	}
	return swatch(fmt.Sprintf("%s jobs, in colours that repeat", whole(owners)), rgb(ownerColors[0]))
}

func (c Coloring) criticalKey() Key {
	if c.ByOwner() {
		return Key{Label: "critical path", Style: Style{Color: White}, Swatch: true, Outlined: true}
	}
	return swatch("critical path", c.OfKind(timeline.Task, true))
}

// ShadesOf returns the shades of the cells of a heat map, or nil if it has only the colour of its panel.
func (c Coloring) ShadesOf(h *timeline.Heat) []byte {
	if h.Shades != nil || !c.ByOwner() {
		return h.Shades
	}
	return h.Shade(c.Shading())
}

func hasAggregatedCores(r *timeline.Run) bool {
	return r.Panels != nil && r.Panels[0].Kind == timeline.Task && r.Panels[0].Heat != nil
}
