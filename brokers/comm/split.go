package comm

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// divide hands each divisible task that has arrived to a method, and plans all other tasks,
// such as the parts, as HEFT does. It books links, so sends that share one go one after
// another, and the plan holds in any network model.
func divide(view *brokers.View, method func(brokers.Task) error) error {
	var whole []brokers.Task
	for task := range view.Arrived() {
		if _, divisible := task.Divisible(); !divisible {
			whole = append(whole, task)
		} else if err := method(task); err != nil {
			return err
		}
	}
	if len(whole) == 0 {
		return nil
	}
	p, err := view.ProblemOf(whole)
	if err != nil {
		return err
	}
	plan, err := listSchedule(p, brokers.ScheduleOptions{BookLinks: true}, nil)
	if err == nil {
		view.Follow(p, plan)
	}
	return err
}

func masterOf(task brokers.Task) brokers.Host {
	master, _ := first(task.NamedHosts())
	return master
}

// helpers returns the hosts that can take a part: those that are up, open to the task and
// joined to its master. If there are none, the master has it all.
func helpers(view *brokers.View, task brokers.Task) (hosts []brokers.Host) {
	master := masterOf(task)
	for host := range view.Hosts() {
		if host.Up() && !math.IsInf(task.Estimate(host)+view.TransferTime(master, host, 0)+view.TransferTime(host, master, 0), 1) {
			hosts = append(hosts, host)
		}
	}
	if hosts == nil {
		return []brokers.Host{master}
	}
	return hosts
}

// splitBy splits a task in proportion to weights, of which some must be positive. Units
// left over go to the largest remainders, and then to the earlier hosts.
func splitBy(view *brokers.View, task brokers.Task, hosts []brokers.Host, weights []float64) {
	d, _ := task.Divisible()
	parts, remainders, total, left := make([]brokers.Part, len(hosts)), make([]float64, len(hosts)), sum(weights), d.Units
	for i, host := range hosts {
		whole, remainder := math.Modf(brokers.Rounded(weights[i] / total * float64(d.Units)))
		parts[i], remainders[i], left = brokers.Part{Host: host, Units: int(whole)}, remainder, left-int(whole)
	}
	order := count(len(hosts))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(remainders[b], remainders[a]) })
	for _, i := range order[:left] {
		parts[i].Units++
	}
	view.Split(task, parts)
}

func sum(figures []float64) (total float64) {
	for _, figure := range figures {
		total += figure
	}
	return total
}

const equalSplitDetails = `The master gets a share too. Source: the baseline of Cho and Kim, "Adaptive Broadcasting
Method on a Heterogeneous NOW".`

// equalSplit ignores the hosts' speeds.
type equalSplit struct{}

// Decide implements [brokers.Broker].
func (equalSplit) Decide(view *brokers.View) error {
	return divide(view, func(task brokers.Task) error {
		hosts := helpers(view, task)
		splitBy(view, task, hosts, slices.Repeat([]float64{1}, len(hosts)))
		return nil
	})
}
