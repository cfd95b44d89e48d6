package program

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

type question struct {
	What  string   `json:"what"`
	Task  *int64   `json:"task"`
	VM    *int     `json:"vm"`
	From  *int     `json:"from"`
	To    *int     `json:"to"`
	Bytes *float64 `json:"bytes"`
}

type runningTask struct {
	ID    int64   `json:"id"`
	Host  int     `json:"host"`
	Start float64 `json:"start"`
}

func (q *question) answer(l *lookup) (value any, _ error) {
	find := q.resolve(l)
	if l.err == nil {
		value = find()
	}
	return value, l.err
}

func (q *question) resolve(l *lookup) (find func() any) {
	switch view := l.view; q.What {
	case "hosts":
		return func() any { return nil }
	case "estimates":
		task := l.taskOrJustEnded(q.Task)
		return func() any { return estimates(view, task) }
	case "room":
		if q.VM == nil {
			task := l.task(q.Task)
			return func() any { return roomForTask(view, task) }
		} else if q.Task != nil {
			l.refuse("has both task and vm")
		}
		vm := l.vm(q.VM)
		return func() any { return roomForVM(view, vm) }
	case "transfer_time":
		from, to, bytes := l.host("from", q.From), l.host("to", q.To), need(l, "bytes", q.Bytes)
		if bytes < 0 {
			l.refuse("has negative bytes")
		}
		return func() any { return figure(view.TransferTime(from, to, bytes)) }
	case "running":
		return func() any { return l.running() }
	case "running_vms":
		return func() any { return l.vms.running(view) }
	default:
		l.refuse("asks for the unknown %.40q", q.What)
		return nil
	}
}

func estimates(view *brokers.View, task brokers.Task) []figure {
	times := slices.Repeat([]figure{figure(math.Inf(1))}, view.NumHosts())
	for host := range view.Eligible(task) {
		times[host.Index()] = figure(task.Estimate(host))
	}
	return times
}

// roomForTask returns the leads from which an assignment would take only what is free.
func roomForTask(view *brokers.View, task brokers.Task) (hosts []int) {
	lacksRoom := func(s brokers.Share) bool { return !s.Host.HasRoom(task, s.Cores) }
	for host := range view.Eligible(task) {
		if host.FreeCores() > 0 && !slices.ContainsFunc(view.SharesFrom(task, host), lacksRoom) {
			hosts = append(hosts, host.Index())
		}
	}
	return hosts
}

func roomForVM(view *brokers.View, vm brokers.VM) (hosts []int) {
	for host := range view.Carriers() {
		if vm.Fits(host) {
			hosts = append(hosts, host.Index())
		}
	}
	return hosts
}

func (l *lookup) running() (tasks []runningTask) {
	for task := range l.view.Running() {
		if known := l.tasks.byTask[task]; known != nil && known.isOpen {
			host, _ := task.Host()
			tasks = append(tasks, runningTask{known.id, host.Index(), task.Start()})
		}
	}
	return tasks
}
