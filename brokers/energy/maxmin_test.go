package energy_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/energy"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// plainMaxMinEnergy tries every task of a round on every host and in every state, for each placement.
func plainMaxMinEnergy(p *brokers.Problem) (brokers.Plan, error) {
	schedule, idle, end := p.NewScheduleWith(brokers.ScheduleOptions{WithoutGaps: true}), 0.0, 0.0
	for host := range p.NumHosts() {
		watts, _ := p.Host(host).Power()
		idle += watts
	}
	for store := range p.NumStores() {
		watts, _ := p.Store(store).Power()
		idle += watts
	}
	key := func(slot brokers.Slot) []float64 {
		h, phases := p.Host(slot.Host), slot.Manner().Phases
		watts := (h.PState(phases[0].PState).Power.Busy() - h.PState(0).Power.Idle) / float64(h.Cores())
		joules := max(0, watts*p.TimeIn(slot.Task, slot.Host, phases)) + idle*max(0, slot.Finish-end)
		for i := 0; p.NumStores() > 0 && i < p.NumTasks(); i++ {
			for _, e := range p.Children(i) {
				parent, _ := schedule.Booked(i)
				if e.Child == slot.Task {
					_, busy := p.DefaultStore(i, parent.Host).Power()
					joules += busy * p.ReadTime(e.Bytes, p.DefaultStore(i, parent.Host), slot.Host)
				} else if i == slot.Task {
					_, busy := p.DefaultStore(i, slot.Host).Power()
					joules += busy * p.WriteTime(e.Bytes, slot.Host, p.DefaultStore(i, slot.Host))
				}
			}
		}
		return []float64{brokers.Rounded(joules), brokers.Rounded(slot.Finish)}
	}
	for _, round := range p.Levels() {
		for round = slices.Sorted(slices.Values(round)); len(round) > 0; {
			var dearest brokers.Slot
			most := []float64{-1}
			for _, task := range round {
				var best brokers.Slot
				least := []float64{math.Inf(1)}
				for host := range p.NumHosts() {
					for state := range p.Host(host).NumPStates() {
						if slot := schedule.OnIn(task, host, brokers.InPState(state)); slices.Compare(key(slot), least) < 0 {
							best, least = slot, key(slot)
						}
					}
				}
				if slices.Compare(least, most) > 0 {
					dearest, most = best, least
				}
			}
			schedule.Book(dearest)
			end, round = max(end, dearest.Finish), slices.DeleteFunc(round, func(task int) bool { return task == dearest.Task })
		}
	}
	return schedule.Plan()
}

func TestMaxMinEnergyMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 80, func(r *rapid.T) {
		text := runtest.Powered{Stores: true}.Draw(r)
		fast, plain := runtest.Plan(t, text, energy.MaxMinEnergy{Idle: true}.Plan).Slots(), runtest.Plan(t, text, plainMaxMinEnergy).Slots()
		for task, slots := range fast {
			if got, want := slots[0], plain[task][0]; got.Host != want.Host || !near(got.Start, want.Start) || !near(got.Finish, want.Finish) {
				r.Fatalf("%s runs %v, want %v\n%s", task, got, want, text)
			}
		}
	})
}

func TestWithoutWattsMaxMinEnergyIsMaxMin(t *testing.T) {
	proptest.Check(t, 40, func(r *rapid.T) {
		text := runtest.DrawProblem(r).Scenario()
		got, want := runtest.Plan(t, text, energy.MaxMinEnergy{Idle: true}.Plan).Slots(), runtest.Plan(t, text, runtest.Planner(t, "max-min").Plan).Slots()
		if !reflect.DeepEqual(got, want) {
			r.Fatalf("got %v, want %v\n%s", got, want, text)
		}
	})
}
