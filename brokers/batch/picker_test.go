package batch_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/batch"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
	"github.com/gridloom/gridloom/internal/testkit/thorough"
)

// picking returns the broker that picks by a rule. It fails the run if a choice was wrong about whether it fits.
func picking(p batch.Picker, rule func([]*batch.Choice) int) brokers.Broker {
	return brokers.Func(func(view *brokers.View) error {
		p.Look(view)
		for choices := p.Choices(); len(choices) > 0; choices = p.Choices() {
			at := rule(choices)
			picked := *choices[at]
			p.Pick(at)
			if picked.Fits == picked.Task.NeedsPlace() || len(choices) > p.Oldest+p.Shortest {
				return fmt.Errorf("%s was one of %d choices, with fits %v", picked.Task.Name(), len(choices), picked.Fits)
			}
		}
		return nil
	})
}

func oldest([]*batch.Choice) int { return 0 }

func shortest(choices []*batch.Choice) (best int) {
	for i, choice := range choices {
		if choice.Estimate < choices[best].Estimate {
			best = i
		}
	}
	return best
}

// There are few choices, so that most queues are longer.
func TestPickingByARuleGivesTheScheduleOfItsBroker(t *testing.T) {
	for spec, c := range map[string]struct {
		picker batch.Picker
		rule   func([]*batch.Choice) int
	}{
		"fcfs":                                  {batch.Picker{Oldest: 2, Shortest: 1}, oldest},
		"easy":                                  {batch.Picker{Oldest: 2, Backfill: true}, oldest},
		"sjf":                                   {batch.Picker{Oldest: 2, Shortest: 1}, shortest},
		"priority:order=shortest,hold=true":     {batch.Picker{Shortest: 2, Hold: true}, shortest},
		"priority:order=shortest,backfill=true": {batch.Picker{Oldest: 1, Shortest: 2, Backfill: true}, shortest},
		"priority:order=shortest,backfill=true,hold=true": {batch.Picker{Oldest: 9, Shortest: 9, Backfill: true, Hold: true}, shortest},
	} {
		for seed := range thorough.Cases(240) {
			text := newDrawer(uint64(seed)).scenario()
			got, want := runtest.Run(t, text, picking(c.picker, c.rule)).Slots(), runtest.Run(t, text, runtest.BuiltIn(t, spec)).Slots()
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: got\n%v, want\n%v\n%s", spec, got, want, text)
			}
		}
	}
}

func TestNoPickerStallsARun(t *testing.T) {
	for seed := range thorough.Cases(400) {
		d := newDrawer(uint64(seed))
		text := d.scenario()
		stalling := func(choices []*batch.Choice) int {
			first := d.IntN(len(choices))
			for i := range choices {
				if at := (first + i) % len(choices); !choices[at].Fits && d.IntN(4) > 0 {
					return at
				}
			}
			return first
		}
		runtest.Run(t, text, picking(batch.Picker{Oldest: 2, Shortest: 2, Hold: seed%2 == 0, Backfill: seed%3 == 0}, stalling))
	}
}
