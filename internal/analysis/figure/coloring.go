package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"

	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/input"
)

// A Coloring gives the bars of a Gantt chart their fills. The zero Coloring goes by what a bar
// is: a task, a transfer, and so on. Any other gives tasks and transfers the light colour of
// their owner, and keeps dark colours for the rest, so that those stand out in grey print too.
type Coloring struct {
	by     timeline.Division
	owners []timeline.Owner
	places map[string]int // in ownerColors, of the owners that have a colour

	uncounted bool // there are so many owners that their names give their places
}

// ownerColors are seven of Paul Tol's "light" scheme, for colour-blind readers, and a lilac.
var ownerColors = [...]uint32{0x77aadd, 0xee8866, 0x44bb99, 0xeedd88, 0xffaabb, 0x99ddff, 0xbbcc33, 0xccaaee}

var otherOwners = rgb(0x969696)

// Colorings returns the names that [NewColoring] takes.
func Colorings() []string { return []string{"kind", "user", "job", "task", "none"} }

// NewColoring colours by one of [Colorings]. With no name it takes the first that tells the run's tasks apart.
func NewColoring(r *timeline.Run, name string) (Coloring, error) {
	at := slices.Index(Colorings(), name)
	switch {
	case name == "none":
		return Coloring{}, nil
	case name == "":
		for by, owners := range r.Owners {
			stages := len(owners) <= len(ownerColors) && slices.ContainsFunc(owners, func(o timeline.Owner) bool { return o.Tasks > 1 })
			speckled := timeline.Division(by) == timeline.ByJob && len(owners) > len(ownerColors) && hasAggregatedCores(r)
			if len(owners) > 1 && !speckled && (timeline.Division(by) != timeline.ByTask || stages) {
				return colorBy(r, timeline.Division(by)), nil
			}
		}
		return Coloring{}, nil
	case at < 0:
		return Coloring{}, input.Position{}.Locate(input.Unknown("colouring", name, Colorings()))
	case r.Owners[at] != nil:
		return colorBy(r, timeline.Division(at)), nil
	}
	why := map[string]string{"kind": "; a job's kind is the name of its entry of a mix", "user": "; a log, the key user of a task, or that of an entry of a mix gives one"}
	return Coloring{}, input.Position{}.Errorf("cannot colour by %s: no task that ran in this time has one%s", name, why[name])
}

// colorBy lets the colours of jobs repeat, as they only set neighbours apart. Otherwise
// a colour means one owner, and those with the most tasks get them.
func colorBy(r *timeline.Run, by timeline.Division) Coloring {
	owners := r.Owners[by]
	hasBars := r.Panels != nil && !hasAggregatedCores(r)
	if !hasBars && by >= timeline.ByJob && len(owners) > timeline.MostOwners {
		return Coloring{by: by, places: map[string]int{}, uncounted: true}
	}
	if hasBars && len(owners) > len(ownerColors) { // too many to keep a colour for one that a window does not show
		shown := map[string]bool{}
		for _, p := range r.Panels {
			for _, bar := range p.Bars {
				shown[bar.Owners[by]] = true
			}
		}
		owners = slices.DeleteFunc(slices.Clone(owners), func(o timeline.Owner) bool { return !shown[o.Name] })
	}
	c := Coloring{by: by, owners: owners, places: map[string]int{}}
	chosen := owners
	if by != timeline.ByJob && len(owners) > len(ownerColors) {
		chosen = slices.SortedStableFunc(slices.Values(owners), func(a, b timeline.Owner) int { return cmp.Compare(b.Tasks, a.Tasks) })[:len(ownerColors)]
	}
	for i, owner := range chosen {
		c.places[owner.Name] = i % len(ownerColors)
	}
	return c
}

// ByOwner reports whether only an outline marks the critical path.
func (c Coloring) ByOwner() bool { return c.places != nil }

func (c Coloring) repeats() bool { return c.uncounted || len(c.places) > len(ownerColors) }

// Owner returns what a bar's colour goes by, as "user ann", or nothing.
func (c Coloring) Owner(bar timeline.Bar) string {
	if name := bar.Owners[c.by]; c.ByOwner() && name != "" && (c.by == timeline.ByKind || c.by == timeline.ByUser || c.by == timeline.ByJob && bar.Kind == timeline.Transfer) {
		return c.by.String() + " " + name // the others show in its name and detail
	}
	return ""
}

// isOwned reports whether a bar has the colour of its owner, or that of all others.
func (c Coloring) isOwned(bar timeline.Bar) bool { return c.isOwnedBy(bar.Kind, bar.Owners[c.by]) }

func (c Coloring) isOwnedBy(kind timeline.Kind, owner string) bool {
	return c.ByOwner() && (kind == timeline.Task || kind == timeline.Transfer && owner != "")
}

// Fill is the colour of a bar.
func (c Coloring) Fill(bar timeline.Bar) color.NRGBA {
	if !c.isOwned(bar) {
		return c.OfKind(bar.Kind, bar.Critical)
	} else if place, has := c.place(bar.Owners[c.by]); has {
		return rgb(ownerColors[place])
	}
	return otherOwners
}

// OfKind is the colour of what has no owner's colour.
func (c Coloring) OfKind(kind timeline.Kind, critical bool) color.NRGBA {
	plainOrDark := func(plain, dark uint32) color.NRGBA {
		if c.ByOwner() {
			return rgb(dark)
		}
		return rgb(plain)
	}
	switch {
	case kind == timeline.Failed:
		return rgb(0xb2182b)
	case kind == timeline.Preempted:
		return rgb(0x5e3c99)
	case kind == timeline.Outage:
		return plainOrDark(0xc8c8c8, 0xdddddd)
	case critical && !c.ByOwner():
		return rgb(0xf0b429)
	case kind == timeline.Copy:
		return plainOrDark(0xcc79a7, 0x7a5c1e)
	case kind == timeline.Transfer:
		return plainOrDark(0x009e73, 0x226633)
	case kind == timeline.Stay:
		return plainOrDark(0x56b4e9, 0x33556b)
	}
	return rgb(0x0072b2)
}

// Keys are the legend of a run's Gantt chart. They name only what it shows.
func (c Coloring) Keys(r *timeline.Run, labels *Labels) (keys []Key) {
	var shown [timeline.Stay + 1]bool
	critical, owners := false, map[string]bool{}
	for _, p := range r.Panels {
		for _, bar := range p.Bars {
			if critical = critical || bar.Critical; c.isOwned(bar) {
				owners[bar.Owners[c.by]] = true
			} else if c.Fill(bar) == c.OfKind(bar.Kind, false) {
				shown[bar.Kind] = true
			}
		}
		if p.Heat != nil {
			for _, owner := range c.owners {
				owners[owner.Name] = true
			}
			paint := c.OfKind(p.Kind, false)
			if c.ByOwner() {
				paint = otherOwners
			}
			if shown[p.Kind] = keys != nil && !c.ByOwner(); keys == nil { // the first map's shades stand for all
				for _, percent := range []int{25, 50, 100} {
					keys = append(keys, swatch(fmt.Sprintf("%d%% in use", percent), Tint(paint, float64(percent)/100)))
				}
			}
			shown[timeline.Failed] = shown[timeline.Failed] || p.Heat.Failed != nil
			shades := c.ShadesOf(p.Heat)
			for _, kind := range []timeline.Kind{timeline.Copy, timeline.Failed, timeline.Preempted} {
				shown[kind] = shown[kind] || slices.Contains(shades, byte(kind))
			}
			shown[timeline.Outage] = shown[timeline.Outage] || p.Heat.Down != nil
		}
	}
	keys = append(c.ownerKeys(owners), keys...)
	for kind := range timeline.Stay + 1 {
		if shown[kind] {
			keys = append(keys, swatch(kind.String(), c.OfKind(kind, false)))
		}
	}
	if critical {
		keys = append(keys, c.criticalKey())
	}
	return relabelled(keys, labels)
}

func (c Coloring) ownerKeys(shown map[string]bool) (keys []Key) {
	if c.repeats() {
		return []Key{c.repeatingKey(len(shown))}
	}
	for _, owner := range c.owners {
		if place, has := c.places[owner.Name]; has && shown[owner.Name] {
			keys = append(keys, swatch(owner.Name, rgb(ownerColors[place])))
		}
	}
	switch others := len(shown) - len(keys); {
	case others == 1 && shown[""]:
		return append(keys, swatch("(none)", otherOwners))
	case others > 0:
		return append(keys, swatch(whole(others)+" more", otherOwners))
	}
	return keys
}

func (c Coloring) caption(r *timeline.Run) (sentences []string) {
	switch {
	case !c.ByOwner():
	case c.by == timeline.ByTask:
		sentences = []string{"Colours go by the task's name without its number; a transfer has that of its producer."}
	default:
		sentences = []string{fmt.Sprintf("Colours go by %v.", c.by)}
	}
	if c.ByOwner() && slices.ContainsFunc(r.Panels, func(p timeline.Panel) bool { return p.Heat != nil }) {
		sentences = append(sentences, "Where bars are aggregated, a cell has the colour that has the most of it.")
	}
	if len(c.places) < len(c.owners) {
		sentences = append(sentences, fmt.Sprintf("Of %s, the %d with the most tasks have their own.", whole(len(c.owners)), len(c.places)))
	}
	switch {
	case r.Path.Steps == nil:
		return sentences
	case c.ByOwner():
		return append(sentences, "Bars with a black outline are on the critical path.")
	case slices.ContainsFunc(r.Path.Steps, func(s timeline.Step) bool { return s.Kind == timeline.Failed || s.Kind == timeline.Preempted }):
		return append(sentences, "Yellow bars are on the critical path, and so are failed or preempted attempts with an outline.")
	}
	return append(sentences, "Yellow bars are on the critical path.")
}

// inkOn returns the colour of text that can be read on a fill.
func inkOn(fill color.NRGBA) color.NRGBA {
	if 30*int(fill.R)+59*int(fill.G)+11*int(fill.B) > 100*140 {
		return Ink
	}
	return White
}
