package dag_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/dag"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// plainDLS tries every ready task on every core, for every placement.
func plainDLS(p runtest.Problem) map[string][]runtest.Slot {
	median, static := make([]float64, len(p.Times)), make([]float64, len(p.Times))
	for task, times := range slices.Backward(p.Times) {
		sorted := slices.Sorted(slices.Values(times))
		median[task] = (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
		static[task] = median[task]
		for _, e := range p.Edges {
			if e.Parent == task {
				static[task] = max(static[task], median[task]+static[e.Child])
			}
		}
	}
	slots, free := map[string][]runtest.Slot{}, map[[2]int]float64{}
	for range p.Times {
		best, highest, winner, where := runtest.Slot{}, math.Inf(-1), 0, [2]int{}
		for task := range p.Times {
			for host, cores := range p.Cores {
				ready, known := p.Ready(slots, task, host)
				for core := 0; core < cores && known && slots[fmt.Sprint("t", task)] == nil; core++ {
					start, time := max(ready, free[[2]int{host, core}]), p.Times[task][host]
					if level := static[task] - start + median[task] - time; level > highest {
						best, highest, winner, where = runtest.Slot{Host: fmt.Sprint("h", host), Start: start, Finish: start + time}, level, task, [2]int{host, core}
					}
				}
			}
		}
		slots[fmt.Sprint("t", winner)], free[where] = []runtest.Slot{best}, best.Finish
	}
	return slots
}

// plainPEFT fills the table by its definition, over all pairs of hosts.
func plainPEFT(p *brokers.Problem) (brokers.Plan, error) {
	table, rank := make([][]float64, p.NumTasks()), make([]float64, p.NumTasks())
	for _, task := range slices.Backward(p.Order()) {
		table[task] = make([]float64, p.NumHosts())
		for host := range table[task] {
			for _, e := range p.Children(task) {
				least := table[e.Child][host] + p.Time(e.Child, host)
				for other := range p.NumHosts() {
					least = min(least, table[e.Child][other]+p.Time(e.Child, other)+p.MeanEdgeTime(e))
				}
				table[task][host] = max(table[task][host], least)
			}
			rank[task] += table[task][host]
		}
	}
	schedule := p.NewSchedule()
	for task := range p.ByPriority(rank) {
		best := schedule.On(task, 0)
		for host := range p.NumHosts() {
			if slot := schedule.On(task, host); slot.Finish+table[task][host] < best.Finish+table[task][best.Host] {
				best = slot
			}
		}
		schedule.Book(best)
	}
	return schedule.Plan()
}

// plainLDBS makes every trial of the level again, for every placement.
func plainLDBS(p *brokers.Problem, options brokers.ScheduleOptions) (brokers.Plan, error) {
	schedule := p.NewScheduleWith(options)
	try := func(task, host int) []brokers.Slot {
		trial := schedule.Try(host)
		fit := func(task int) brokers.Slot { ready, _ := trial.Inputs(task); return trial.Fit(task, ready) }
		for slot, kept := fit(task), 0; ; {
			if was, last := trial.Inputs(task); last >= 0 && !trial.Has(last) && fit(last).Finish < was {
				trial.Add(fit(last))
				if ready, _ := trial.Inputs(task); fit(task).Start < slot.Start {
					slot, kept = fit(task), len(trial.Slots())
					continue
				} else if ready == was {
					continue
				}
			}
			return append(slices.Clone(trial.Slots()[:kept]), slot)
		}
	}
	for _, level := range p.Levels() {
		for len(level) > 0 {
			best := []brokers.Slot{{Finish: math.Inf(1)}}
			for _, task := range level {
				for host := range p.NumHosts() {
					if slots := try(task, host); slots[len(slots)-1].Finish < best[len(best)-1].Finish {
						best = slots
					}
				}
			}
			schedule.Book(best...)
			level = slices.DeleteFunc(level, func(task int) bool { return task == best[len(best)-1].Task })
		}
	}
	return schedule.Plan()
}

// plainHDBS copies recursively, and never gives a trial up early.
func plainHDBS(p *brokers.Problem, options brokers.ScheduleOptions) (brokers.Plan, error) {
	schedule := p.NewScheduleWith(options)
	var fit func(trial *brokers.Trial, task int) brokers.Slot
	fit = func(trial *brokers.Trial, task int) brokers.Slot {
		ready, last := trial.Inputs(task)
		slot, kept := trial.Fit(task, ready), len(trial.Slots())
		for last >= 0 && !trial.Has(last) {
			was, copied := ready, fit(trial, last)
			if copied.Finish >= was {
				break
			}
			trial.Add(copied)
			if ready, last = trial.Inputs(task); trial.Fit(task, ready).Start < slot.Start {
				slot, kept = trial.Fit(task, ready), len(trial.Slots())
			} else if ready != was {
				break
			}
		}
		trial.Truncate(kept)
		return slot
	}
	for _, task := range dag.PathFirst(p) {
		best := []brokers.Slot{{Finish: math.Inf(1)}}
		for host := range p.NumHosts() {
			trial := schedule.Try(host)
			if slot := fit(trial, task); slot.Finish < best[len(best)-1].Finish {
				best = append(slices.Clone(trial.Slots()), slot)
			}
		}
		schedule.Book(best...)
	}
	return schedule.Plan()
}

func TestRivalsMatchPlainTwins(t *testing.T) {
	proptest.Check(t, 300, func(r *rapid.T) {
		p := runtest.DrawProblem(r)
		slots := func(planner brokers.PlannerFunc) map[string][]runtest.Slot {
			return runtest.Plan(t, p.Scenario(), planner).Slots()
		}
		options := brokers.ScheduleOptions{BookLinks: rapid.Bool().Draw(r, "links")}
		with := func(plan func(*brokers.Problem, brokers.ScheduleOptions) (brokers.Plan, error)) brokers.PlannerFunc {
			return func(p *brokers.Problem) (brokers.Plan, error) { return plan(p, options) }
		}
		for name, diff := range map[string]string{
			"DLS":  cmp.Diff(plainDLS(p), slots(dag.DLS{}.Plan)),
			"PEFT": cmp.Diff(slots(plainPEFT), slots(dag.PEFT{}.Plan)),
			"HDBS": cmp.Diff(slots(with(plainHDBS)), slots(dag.HDBS{ScheduleOptions: options}.Plan)),
			"LDBS": cmp.Diff(slots(with(plainLDBS)), slots(dag.LDBS{ScheduleOptions: options}.Plan)),
		} {
			if diff != "" {
				r.Fatalf("%s differs (-plain +fast):\n%s\n%s", name, diff, p.Scenario())
			}
		}
	})
}
