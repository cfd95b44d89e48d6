// Package names uses each Go name that the manual shows outside its programs. It only has to compile.
package names

import (
	"context"
	"io"
	"iter"
	"math/rand/v2"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/brokertest"
	"github.com/gridloom/gridloom/brokers/cloud"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/traces"
)

func is[T any](...T) {}

// docs/brokers.md
func _(env *brokers.Env, defined brokers.Definition, t *testing.T) (brokers.Broker, error) {
	is[*rand.Rand](env.Rand("purpose"))
	is[*entities.Platform](env.Platform())
	is[brokers.Broker](brokers.OnArrival(func(*brokers.View, brokers.Task) {}))
	brokertest.Config{Params: "key=value", Scenarios: 1}.Check(t, defined.Refusing(entities.MultiHost))
	return env.Broker("heft")
}

func _(view *brokers.View, task brokers.Task, host brokers.Host, local brokers.Broker) error {
	is[iter.Seq[brokers.Task]](view.Ready(), view.Arrived(), view.Unplaced(), view.Ended(), view.Interrupted(), task.Parents())
	is[iter.Seq[brokers.Host]](view.Hosts(), view.Eligible(task), view.SiteHosts(host))
	is[float64](task.Estimate(host), task.Deadline(), host.Backlog(), host.Speed(), host.Price(), view.TransferTime(host, host, 1))
	is[int](host.FreeCores(), host.Load())
	is[bool](host.Up())
	is[power.PState](host.PState(0))
	for range host.Reservations() {
	}
	for input := range task.Inputs() {
		host, _ = input.Producer().Host()
	}
	var watch brokers.LoadWatch
	_, _ = watch.Changed(view)

	view.Assign(task, host)
	view.AssignShares(task, []brokers.Share{})
	view.AssignWith(task, host, brokers.Manner{})
	view.Decline(task)
	view.Warn("text")
	view.WakeAt(1)
	view.SetPState(host, 1)
	view.Switch(host, power.Off)
	_ = view.Delegate(0, local).Hand
	view.Submit("name", []brokers.NewTask{})
	view.Split(task, []brokers.Part{})
	return local.Decide(view)
}

func _(p *brokers.Problem, task, host int, store brokers.Store) error {
	var schedule *brokers.Schedule = p.NewSchedule()
	for host := range p.Eligible(task) {
		schedule.Book(schedule.On(task, host))
	}
	schedule.Book(schedule.OnIn(task, host, brokers.InPState(2)).WithStore(store))
	_ = schedule.Try(host)
	is[float64](p.MoveTime(1, host, host))
	_, _ = p.Route(host, host)
	plan, _ := p.Sequence([]brokers.Run{})
	_, _ = p.Rehearse(plan)
	return p.Forecast(plan)
}

// docs/communication.md
func _(b *brokers.Broadcast) float64 { return b.Time(0, 1) }

// docs/cloud-brokers.md
func _(env *brokers.Env, host *cloud.Carrier, place cloud.Placement, overload cloud.OverloadTest, selection cloud.Selection) {
	env.ClaimVMs()
	_, _ = cloud.Fit(place), cloud.Rules{Place: place, Overload: overload, Select: selection}
	is[float64](host.Load(), host.Watts(), host.History()[0], place(selection(host, host.VMs()), host))
	is[bool](overload(host))
}

// docs/scenarios.md, docs/sweeps.md, docs/compare.md and docs/results.md
func _(ctx context.Context, w io.Writer) error {
	scenario := experiment.Scenario{File: "", Platform: "", Workload: "", Broker: "", Network: "", Seed: new(int64(1)), Set: []string{}}
	_, _ = experiment.Sweep(ctx, scenario, experiment.SweepOptions{Out: "out"})
	result, _ := traces.Open("out")
	for run, err := range result.Runs() {
		is[float64](run.Makespan)
		is[error](err)
	}
	comparison, _ := experiment.Compare("out", experiment.CompareOptions{
		Metric: "", Baseline: "", By: []string{}, Pareto: []string{}, Maximize: []string{}, Minimize: []string{},
	})
	return comparison.Write(w, "text")
}
