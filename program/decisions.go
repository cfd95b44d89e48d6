package program

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/power"
)

type decision struct {
	Kind   string   `json:"kind"`
	Task   *int64   `json:"task"`
	Host   *int     `json:"host"`
	Shares []share  `json:"shares"`
	Mode   *string  `json:"mode"`
	PState *int     `json:"pstate"`
	VM     *int     `json:"vm"`
	Time   *float64 `json:"time"`
	Text   *string  `json:"text"`
}

type share struct {
	Host  *int `json:"host"`
	Cores *int `json:"cores"`
}

// apply hands a decision to the view, which judges it, once all that it names has been found.
func (d *decision) apply(l *lookup) error {
	act := d.resolve(l)
	if l.err == nil {
		act()
	}
	return l.err
}

func (d *decision) resolve(l *lookup) (act func()) {
	switch view := l.view; d.Kind {
	case "assign":
		return d.assignment(l)
	case "decline":
		task := l.task(d.Task)
		l.declined = append(l.declined, task)
		return l.placing(task, func() { view.Decline(task) })
	case "unassign":
		return l.takingBack(l.task(d.Task), view.Unassign)
	case "preempt":
		return l.takingBack(l.task(d.Task), view.Preempt)
	case "move":
		task, host := l.task(d.Task), l.host("host", d.Host)
		return func() { view.Move(task, host) }
	case "switch":
		host, mode := l.host("host", d.Host), l.mode(d.Mode)
		return func() { view.Switch(host, mode) }
	case "scale":
		host, pstate := l.host("host", d.Host), need(l, "pstate", d.PState)
		return func() { view.SetPState(host, pstate) }
	case "place-vm":
		vm, host := l.vm(d.VM), l.host("host", d.Host)
		return func() {
			_, wasPlaced := vm.Host()
			view.PlaceVM(vm, host)
			_, isPlaced := vm.Host()
			l.placed = l.placed || isPlaced && !wasPlaced
		}
	case "migrate":
		vm, host := l.vm(d.VM), l.host("host", d.Host)
		return func() { view.Migrate(vm, host) }
	case "wake":
		time := need(l, "time", d.Time)
		return func() { view.WakeAt(time) }
	case "warn":
		text := need(l, "text", d.Text)
		return func() { view.Warn(text) }
	default:
		l.refuse("is of the unknown kind %.40q", d.Kind)
		return nil
	}
}

func (d *decision) assignment(l *lookup) (act func()) {
	task := l.task(d.Task)
	if len(d.Shares) == 0 {
		host := l.host("host", d.Host)
		return l.placing(task, func() { l.view.Assign(task, host) })
	} else if d.Host != nil {
		l.refuse("has both host and shares")
	}
	shares := make([]brokers.Share, len(d.Shares))
	for i, s := range d.Shares {
		shares[i] = brokers.Share{Host: l.host("host in a share", s.Host), Cores: need(l, "cores in a share", s.Cores)}
	}
	return l.placing(task, func() { l.view.AssignShares(task, shares) })
}

// placing returns an act that also notes whether it has settled a task.
func (l *lookup) placing(task brokers.Task, act func()) func() {
	return func() {
		waited := task.NeedsPlace()
		act()
		l.placed = l.placed || waited && !task.NeedsPlace()
		l.tasks.byTask[task].waits = task.NeedsPlace()
	}
}

func (l *lookup) takingBack(task brokers.Task, takeBack func(brokers.Task)) (act func()) {
	return func() {
		takeBack(task)
		l.takenBack, l.tasks.byTask[task].waits = append(l.takenBack, task), task.NeedsPlace()
	}
}

func (l *lookup) mode(name *string) power.Mode {
	wanted := need(l, "mode", name)
	for _, mode := range []power.Mode{power.On, power.Off, power.Asleep} {
		if mode.String() == wanted {
			return mode
		}
	}
	l.refuse("has the mode %.40q, not on, off or asleep", wanted)
	return power.On
}
