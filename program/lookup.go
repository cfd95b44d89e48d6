package program

import (
	"fmt"
	"math"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
)

// A lookup turns the numbers of one reply into tasks, hosts and VMs. It keeps the first that stands for none.
type lookup struct {
	*online
	view   *brokers.View
	err    error
	placed bool // a task or VM that waited does so no longer

	takenBack, declined []brokers.Task
}

func (l *lookup) refuse(format string, args ...any) {
	if l.err == nil {
		l.err = fmt.Errorf(format, args...)
	}
}

// need returns the value of a key that must be given.
func need[T any](l *lookup, key string, value *T) (none T) {
	if value == nil {
		l.refuse("has no %s", key)
		return none
	}
	return *value
}

func (l *lookup) task(id *int64) brokers.Task {
	known := l.tasks.byID[need(l, "task", id)]
	switch {
	case l.err != nil:
	case known != nil && known.isOpen && known.task.Valid():
		return known.task
	case known != nil && !known.hasArrived || *id < 0 || *id >= l.tasks.nextID:
		l.refuse("names task %d, which has not arrived", *id)
	default:
		l.refuse("names task %d, which has ended", *id)
	}
	return brokers.Task{}
}

// taskOrJustEnded also takes one whose end this turn has told of, so that a program can set its run time against the estimate.
func (l *lookup) taskOrJustEnded(id *int64) brokers.Task {
	if known := l.tasks.byID[need(l, "task", id)]; known != nil && known.endedIn == l.tasks.turn {
		return known.task
	}
	return l.task(id)
}

func (l *lookup) host(key string, index *int) brokers.Host {
	i := need(l, key, index)
	if i < 0 || i >= l.view.NumHosts() {
		l.refuse("names host %d, but there are only 0 to %d", i, l.view.NumHosts()-1)
		return brokers.Host{}
	}
	return l.view.Host(i)
}

func (l *lookup) vm(index *int) brokers.VM {
	i := need(l, "vm", index)
	vm, known := l.vms[i]
	if !known {
		l.refuse("names VM %d, which it has not been sent", i)
	}
	return vm
}

// A figure is a number that is sent as null if it is infinite.
type figure float64

// MarshalJSONTo implements the library's MarshalerTo.
func (f figure) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if math.IsInf(float64(f), 0) || math.IsNaN(float64(f)) {
		return encoder.WriteToken(jsontext.Null)
	}
	return encoder.WriteToken(jsontext.Float(float64(f)))
}

func amountsOf(resources entities.Resources) (amounts map[string]float64) {
	for _, r := range resources {
		if amounts == nil {
			amounts = map[string]float64{}
		}
		amounts[r.Name] = r.Amount
	}
	return amounts
}
