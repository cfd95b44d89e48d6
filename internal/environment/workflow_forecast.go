package environment

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
)

// A coreForecast has when cores will be free, if each host serves its tasks in order and by their estimates.
type coreForecast struct {
	now, end float64     // the second is the latest finish
	busy     [][]float64 // by host: until when each core with a task is taken, in rising order
	placed   []placedTask
}

type placedTask struct {
	node    *taskNode
	booking *coreBooking // out of date unless it is the node's
}

// A coreBooking is a task on its hosts.
type coreBooking struct {
	lead                  brokers.Share
	others                []brokers.Share
	ready, length, finish float64
}

// newBooking returns that of a task that can start after a delay, as [brokers.View.Assign] would place it.
func newBooking(view *brokers.View, task brokers.Task, lead brokers.Host, delay float64) coreBooking {
	b := coreBooking{lead: brokers.Share{Host: lead, Cores: task.Cores()}, ready: view.Now() + delay, length: task.Estimate(lead)}
	if task.MultiHost() {
		shares := view.SharesFrom(task, lead)
		b.lead, b.others = shares[0], shares[1:]
		for _, share := range b.others {
			b.length = max(b.length, task.Estimate(share.Host))
		}
	}
	return b
}

// renew starts from the tasks that run, so that errors of estimates do not add up. It takes time in proportion to the tasks that have a place.
func (f *coreForecast) renew(view *brokers.View) {
	if f.busy == nil {
		f.busy = make([][]float64, view.NumHosts())
	}
	for host := range f.busy {
		f.busy[host] = f.busy[host][:0]
	}
	f.now, f.end = view.Now(), view.Now()
	f.placed = slices.DeleteFunc(f.placed, func(p placedTask) bool {
		task := p.node.task
		return p.booking != p.node.booking || !task.Valid() || task.NeedsPlace() || task.State().Ended()
	})
	for _, p := range f.placed {
		if p.node.task.State() == entities.Running {
			f.hold(p.booking, max(f.now, p.node.task.Finish()))
		}
	}
	for _, p := range f.placed {
		if p.node.task.State() != entities.Running {
			f.hold(p.booking, f.finishOf(p.booking))
		}
	}
}

// add books a task that has just been given its booking.
func (f *coreForecast) add(node *taskNode) {
	f.placed = append(f.placed, placedTask{node, node.booking})
	f.hold(node.booking, f.finishOf(node.booking))
}

// freeAt returns when a host is on, and has so many cores free.
func (f *coreForecast) freeAt(host brokers.Host, cores int) float64 {
	busy, free := f.busy[host.Index()], max(f.now, host.OnAt())
	if lacking := min(cores, host.Cores()) - (host.Cores() - len(busy)); lacking > 0 {
		return max(free, busy[lacking-1])
	}
	return free
}

func (f *coreForecast) finishOf(b *coreBooking) float64 {
	start := max(b.ready, f.freeAt(b.lead.Host, b.lead.Cores))
	for _, share := range b.others {
		start = max(start, f.freeAt(share.Host, share.Cores))
	}
	for tried := -1.0; start > tried; {
		tried, start = start, clearOfReservations(b.lead.Host, start, b.length)
		for _, share := range b.others {
			start = clearOfReservations(share.Host, start, b.length)
		}
	}
	return start + b.length
}

func clearOfReservations(host brokers.Host, start, length float64) float64 {
	for span := range host.Reservations() {
		if start < span.Finish && (start+length > span.Start || start >= span.Start) {
			start = span.Finish
		}
	}
	return start
}

func (f *coreForecast) hold(b *coreBooking, finish float64) {
	b.finish, f.end = finish, later(f.end, finish)
	f.take(b.lead, finish)
	for _, share := range b.others {
		f.take(share, finish)
	}
}

// take gives a share the cores of its host that are free first.
func (f *coreForecast) take(share brokers.Share, until float64) {
	busy, cores := f.busy[share.Host.Index()], min(share.Cores, share.Host.Cores())
	if reused := len(busy) + cores - share.Host.Cores(); reused > 0 {
		busy = slices.Delete(busy, 0, reused)
	}
	at, _ := slices.BinarySearch(busy, until)
	busy = slices.Grow(busy, cores)[:len(busy)+cores]
	copy(busy[at+cores:], busy[at:])
	for i := range cores {
		busy[at+i] = until
	}
	f.busy[share.Host.Index()] = busy
}
