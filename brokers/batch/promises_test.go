package batch_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/batch"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// onScenarios runs a broker on drawn scenarios. Its errors fail the test.
func onScenarios(t *testing.T, cases int, without []string, newBroker func() brokers.Func) {
	t.Helper()
	proptest.Check(t, cases, func(r *rapid.T) {
		text := newDrawer(rapid.Uint64().Draw(r, "seed"), without...).scenario()
		if _, err := runtest.Try(t, text, newBroker()); err != nil {
			r.Fatalf("%v\n%s", err, text)
		}
	})
}

// checked has a broker fail if it adds to a host more than that has free.
func checked(broker brokers.Broker) brokers.Func {
	return func(view *brokers.View) error {
		most := map[brokers.Host]int{}
		for host := range view.Hosts() {
			most[host] = host.Load() + host.FreeCores()
		}
		err := broker.Decide(view)
		for host := range view.Hosts() {
			if host.Load() > most[host] {
				return fmt.Errorf("at %v, %s has a load of %d, with room for %d", view.Now(), host.Name(), host.Load(), most[host])
			}
		}
		return err
	}
}

// A plainGrid knows, host by host, what runs and until when it is expected to.
type plainGrid struct {
	*brokers.View
	running []batch.Running
}

// canStart tries every site, and every estimate as the job's length.
func (g plainGrid) canStart(task brokers.Task, start float64) bool {
	for slowest := range g.Hosts() {
		length, offered := task.Estimate(slowest), map[brokers.Host]int{}
		total := 0
		for host := range g.SiteHosts(slowest) {
			if task.Estimate(host) <= length && !math.IsInf(length, 1) {
				offered[host] = g.offer(task, host, start, start+length)
				total += offered[host]
			}
		}
		if total >= task.Cores()*task.Nodes() && !slices.ContainsFunc(slices.Collect(task.NamedHosts()), func(h brokers.Host) bool { return offered[h] == 0 }) {
			return true
		}
	}
	return false
}

func (g plainGrid) offer(task brokers.Task, host brokers.Host, start, end float64) int {
	cores, memory := host.Cores(), host.Memory()
	for _, r := range g.running {
		if r.Host == host && r.End > start {
			cores, memory = cores-r.Cores, memory-r.Task.Memory()
		}
	}
	for window := range host.Reservations() {
		if window.Start < end && start < window.Finish {
			return 0
		}
	}
	switch {
	case !host.Up() || memory < task.Memory():
		return 0
	case task.Spread():
		return cores
	default:
		return min(1, cores/task.Cores()) * task.Cores()
	}
}

func (g plainGrid) earliest(task brokers.Task) float64 {
	start := g.Now()
	for !g.canStart(task, start) {
		start += 0.25 // of which all times are multiples
	}
	return start
}

func TestReservationsAreNeverDelayed(t *testing.T) {
	for _, name := range []string{"easy", "conservative"} {
		t.Run(name, func(t *testing.T) {
			onScenarios(t, 120, mishaps, func() brokers.Func {
				broker, promised := build(t, name, 0), map[brokers.Task]float64{}
				return func(view *brokers.View) error {
					late := slices.Collect(view.Ready())
					err := checked(broker)(view)
					for _, task := range late {
						if before, has := promised[task]; has && view.Now() > before {
							return fmt.Errorf("%s was promised %v, and waited until %v", task.Name(), before, view.Now())
						}
					}
					for task, start := range batch.Promises(broker) {
						if before, has := promised[task]; has && start > before {
							return fmt.Errorf("at %v, %s is put off from %v to %v", view.Now(), task.Name(), before, start)
						}
						promised[task] = start
					}
					return err
				}
			})
		})
	}
}

func TestTheFirstReservationIsTheEarliest(t *testing.T) {
	onScenarios(t, 100, mishaps, func() brokers.Func {
		broker := build(t, "easy", 0)
		return func(view *brokers.View) error {
			err := broker.Decide(view)
			for task, start := range batch.Promises(broker) {
				if want := (plainGrid{view, batch.RunningIn(broker)}).earliest(task); start != want {
					return fmt.Errorf("at %v, %s is promised %v, want %v", view.Now(), task.Name(), start, want)
				}
			}
			return err
		}
	})
}

func TestALooseQueueLeavesNoJobThatFits(t *testing.T) {
	onScenarios(t, 100, []string{"distinct", "load"}, func() brokers.Func {
		broker := build(t, "fcfs:strict=false", 0)
		return func(view *brokers.View) error {
			err := broker.Decide(view)
			for task := range view.Ready() {
				if (plainGrid{view, batch.RunningIn(broker)}).canStart(task, view.Now()) {
					return fmt.Errorf("at %v, %s fits and waits", view.Now(), task.Name())
				}
			}
			return err
		}
	})
}

// Plans leave memory out, and change when jobs become ready.
func TestPSOHCKeepsToItsPlan(t *testing.T) {
	onScenarios(t, 60, append([]string{"memory", "reservations"}, mishaps...), func() brokers.Func {
		broker, known, planned := build(t, "pso-hc", 0), map[brokers.Task]bool{}, map[brokers.Task]float64{}
		return func(view *brokers.View) error {
			for task := range view.Ready() {
				if known[task] && view.Now() > planned[task] {
					return fmt.Errorf("%s was planned for %v, and waited until %v", task.Name(), planned[task], view.Now())
				}
				known[task] = true
			}
			err := broker.Decide(view)
			planned = batch.Promises(broker)
			return err
		}
	})
}

// Each site has the broker, and the one above places every fifth ready job itself.
func TestEveryMishapAndForeignLoadIsSurvived(t *testing.T) {
	for name, cases := range map[string]int{
		"sjf": 25, "easy": 25, "conservative": 25, "fair-share": 25, "pso-hc": 25, "pso-hc with a horizon": 25,
		"priority:order=wfp3,backfill=true,hold=true": 4, "srpt": 4, "las": 4, "tiresias": 4, "work-stealing": 4, "delay-scheduling": 4,
	} {
		t.Run(name, func(t *testing.T) {
			onScenarios(t, cases, nil, func() brokers.Func { return checked(build(t, name, 5)) })
			onScenarios(t, cases, []string{"distinct"}, func() brokers.Func {
				var locals []*brokers.Local
				turn := 0
				return func(view *brokers.View) error {
					for site := len(locals); site < view.NumSites(); site++ {
						locals = append(locals, view.Delegate(site, checked(build(t, name, 5))))
					}
					for task := range view.Ready() {
						at := slices.IndexFunc(locals, func(l *brokers.Local) bool { ever, _ := l.Fits(task); return ever })
						if turn++; at >= 0 && turn%5 > 0 {
							locals[at].Hand(task)
						} else {
							view.Assign(task, slices.Collect(view.Eligible(task))[0])
						}
					}
					return nil
				}
			})
		})
	}
}
