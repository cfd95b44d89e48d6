package brokertest

import (
	"fmt"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/testprogram"
	"github.com/gridloom/gridloom/power"
)

func restlessTwins(diary io.Writer) (twins []brokers.Definition) {
	for name, placesVMs := range map[string]bool{"restless": false, "restless-vms": true} {
		twins = append(twins, brokers.Define(name, "", func(_ struct{}, env *brokers.Env) (brokers.Broker, error) {
			if placesVMs {
				env.ClaimVMs()
			}
			broker := newRestless(env.Rand("program").Uint64N(1<<53), diary)
			w := &localWorld{placesVMs: placesVMs, byName: map[string]brokers.Task{}, isOpen: map[string]bool{}, vms: map[int]brokers.VM{}}
			return brokers.Func(func(view *brokers.View) error {
				w.view = view
				broker.turn(w, view.Now())
				return nil
			}), nil
		}))
	}
	return twins
}

// A localWorld looks at all of the view each time.
type localWorld struct {
	view      *brokers.View
	placesVMs bool
	byName    map[string]brokers.Task // that have ever arrived
	isOpen    map[string]bool
	vms       map[int]brokers.VM
}

func nameOf(task brokers.Task) string { return task.Job() + "/" + task.Name() }

func finite(x float64) *float64 {
	if math.IsInf(x, 0) {
		return nil
	}
	return &x
}

func (w *localWorld) news() (_ string, ended []string) {
	var told []string
	tell := func(what ...any) { told = append(told, fmt.Sprintln(what...)) }
	arrived := slices.Collect(w.view.Arrived())
	for _, task := range arrived {
		if w.byName[nameOf(task)] == task && !w.isOpen[nameOf(task)] {
			tell("again", nameOf(task))
		}
		w.byName[nameOf(task)] = task
	}
	for place, task := range arrived {
		tell("arrived", place, nameOf(task))
		if w.isOpen[nameOf(task)] {
			tell("interrupted", nameOf(task))
			continue
		}
		w.isOpen[nameOf(task)] = true
		tell("new", nameOf(task), task.Cores(), task.Nodes(), task.Submit(), task.Memory())
		for parent := range task.Parents() {
			tell("edge", w.nameIfArrived(parent), nameOf(task), bytesBetween(parent, task))
		}
	}
	for place, task := range slices.Collect(w.view.BecameReady()) {
		tell("ready", place, nameOf(task))
	}
	for task := range w.view.Ended() {
		if host, placed := task.Host(); !w.isOpen[nameOf(task)] || !task.State().Ended() {
			continue
		} else if placed && finite(task.Start()) != nil {
			tell("ended", nameOf(task), task.State(), host.Index(), task.Start(), task.Finish())
		} else {
			tell("ended", nameOf(task), task.State(), 0, 0, 0)
		}
		delete(w.isOpen, nameOf(task))
		ended = append(ended, nameOf(task))
	}
	for task := range w.view.Interrupted() {
		if w.isOpen[nameOf(task)] && !slices.Contains(arrived, task) {
			tell("ended", nameOf(task), "withdrawn", 0, 0, 0)
			delete(w.isOpen, nameOf(task))
		}
	}
	slices.Sort(told)
	return fmt.Sprint(told), ended
}

func (w *localWorld) nameIfArrived(task brokers.Task) string {
	if w.byName[nameOf(task)] != task {
		return ""
	}
	return nameOf(task)
}

func bytesBetween(parent, child brokers.Task) (bytes float64) {
	for datum := range parent.Outputs() {
		if slices.Contains(slices.Collect(datum.Readers()), child) {
			bytes += datum.Bytes()
		}
	}
	return bytes
}

func (w *localWorld) hosts() (states []testprogram.Host) {
	for i := range w.view.NumHosts() {
		h := w.view.Host(i)
		states = append(states, testprogram.Host{
			Index: i, Up: h.Up(), Mode: h.Mode().String(), Load: h.Load(), FreeCores: h.FreeCores(), FreeMemory: finite(h.FreeMemory()), Backlog: h.Backlog(),
			PStates: h.NumPStates(), Own: slices.Contains(slices.Collect(w.view.Hosts()), h),
		})
		for _, mode := range []power.Mode{power.Off, power.Asleep} {
			if _, has := h.Rest(mode); has {
				states[i].Rests = append(states[i].Rests, mode.String())
			}
		}
	}
	return states
}

func (w *localWorld) tasks() (unplaced, ready []string) {
	names := func(tasks iter.Seq[brokers.Task]) (all []string) {
		for task := range tasks {
			all = append(all, nameOf(task))
		}
		return all
	}
	return names(w.view.Unplaced()), names(w.view.Ready())
}

func (w *localWorld) coresIfNarrow(name string) int {
	if task := w.byName[name]; task.Nodes() == 1 && !task.Spread() {
		return task.Cores()
	}
	return 0
}

func (w *localWorld) runningVMs() (values []any) {
	for i := range w.view.NumHosts() {
		for vm := range w.view.Host(i).VMs() {
			if host, _ := vm.Host(); vm.Running() && host.Index() == i {
				entry := object{"index": vm.Index(), "name": vm.Name(), "host": i, "target": nil, "demand": vm.Demand()}
				if target, migrating := vm.Target(); migrating {
					entry["target"] = target.Index()
				}
				w.vms[vm.Index()], values = vm, append(values, entry)
			}
		}
	}
	return values
}

func (w *localWorld) pendingVMs() (indexes []int) {
	for vm := range w.view.PendingVMs() {
		if w.placesVMs {
			w.vms[vm.Index()], indexes = vm, append(indexes, vm.Index())
		}
	}
	return indexes
}

// operands are the keys of any question or decision.
type operands struct {
	What, Kind, Task, Mode string
	Host, From, To, PState int
	Shares                 []struct{ Host, Cores int }
	VM                     *int
	Bytes, Time            float64
}

func (w *localWorld) ask(question object) any {
	var q operands
	fromJSON(jsonOf(question), &q)
	var values []any
	switch task := w.byName[q.Task]; q.What {
	case "transfer_time":
		return finite(w.view.TransferTime(w.view.Host(q.From), w.view.Host(q.To), q.Bytes))
	case "running":
		for task := range w.view.Running() {
			if host, _ := task.Host(); w.isOpen[nameOf(task)] {
				values = append(values, object{"task": nameOf(task), "host": host.Index(), "start": task.Start()})
			}
		}
	case "running_vms":
		return w.runningVMs()
	case "estimates":
		values = make([]any, w.view.NumHosts())
		for i := range values {
			if task.CanRun(w.view.Host(i)) {
				values[i] = finite(task.Estimate(w.view.Host(i)))
			}
		}
	case "room":
		for i := range w.view.NumHosts() {
			if q.VM != nil && w.vms[*q.VM].Fits(w.view.Host(i)) || q.VM == nil && w.hasRoom(task, w.view.Host(i)) {
				values = append(values, i)
			}
		}
	}
	return values
}

func (w *localWorld) hasRoom(task brokers.Task, lead brokers.Host) bool {
	return task.CanRun(lead) && !slices.ContainsFunc(w.view.SharesFrom(task, lead), func(s brokers.Share) bool { return !s.Host.HasRoom(task, s.Cores) })
}

func (w *localWorld) decide(decision object) {
	var d operands
	fromJSON(jsonOf(decision), &d)
	switch task, host := w.byName[d.Task], w.view.Host(d.Host); d.Kind {
	case "assign":
		if d.Shares == nil {
			w.view.Assign(task, host)
		} else {
			w.view.AssignShares(task, []brokers.Share{{Host: w.view.Host(d.Shares[0].Host), Cores: d.Shares[0].Cores}})
		}
	case "scale":
		w.view.SetPState(host, d.PState)
	case "switch":
		w.view.Switch(host, map[string]power.Mode{"on": power.On, "off": power.Off, "asleep": power.Asleep}[d.Mode])
	case "migrate":
		w.view.Migrate(w.vms[*d.VM], host)
	case "unassign":
		w.view.Unassign(task)
	case "preempt":
		w.view.Preempt(task)
	case "move":
		w.view.Move(task, host)
	case "decline":
		w.view.Decline(task)
	case "place-vm":
		w.view.PlaceVM(w.vms[*d.VM], host)
	case "wake":
		w.view.WakeAt(d.Time)
	}
}
