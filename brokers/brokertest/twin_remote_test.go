package brokertest

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/gridloom/gridloom/internal/testkit/testprogram"
)

func jsonOf(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	} else if string(text) == "[]" {
		return "null"
	}
	return string(text)
}

func fromJSON(text string, into any) {
	if err := json.Unmarshal([]byte(text), into); err != nil {
		panic(err)
	}
}

func serveRestless(path string) {
	diary, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
	if err != nil {
		panic(err)
	}
	var (
		broker *restless
		w      *remoteWorld
	)
	for wire := testprogram.NewWire(); ; {
		switch m := wire.Receive(); m.Type {
		case "hello":
			wire.Send(object{"protocol": 1, "digest": "1", "brokers": []object{{"name": "restless"}, {"name": "restless-vms", "places_vms": true}}})
		case "begin":
			broker = newRestless(m.Seed, diary)
			w = &remoteWorld{wire: wire, states: m.Hosts, cores: map[string]int{}, names: map[int]string{}, ids: map[string]int{}}
			wire.Send(object{})
		case "turn":
			w.hear(m)
			broker.turn(w, m.Now)
			wire.Send(object{"decisions": w.decisions})
		}
	}
}

// A remoteWorld knows only what messages have told it.
type remoteWorld struct {
	wire            testprogram.Wire
	states          []testprogram.Host
	names           map[int]string
	ids, cores      map[string]int
	unplaced, ready []string
	told, ended     []string
	vms             []int
	decisions       []object
}

func (w *remoteWorld) update(m testprogram.Message) {
	w.decisions = nil
	for _, host := range m.Hosts {
		host.Own, host.PStates, host.Rests = w.states[host.Index].Own, w.states[host.Index].PStates, w.states[host.Index].Rests
		if jsonOf(host) == jsonOf(w.states[host.Index]) {
			panic("a host is sent that has not changed")
		}
		w.states[host.Index] = host
	}
	for _, id := range m.Declined {
		if !w.remove(w.names[id]) {
			panic("a task is declined that had no need of a place")
		}
	}
	for _, id := range m.Arrived {
		w.remove(w.names[id])
		w.unplaced = append(w.unplaced, w.names[id])
	}
	for _, id := range m.Ready {
		w.ready = append(w.ready, w.names[id])
	}
}

// remove reports whether the task needed a place.
func (w *remoteWorld) remove(task string) bool {
	before, is := len(w.unplaced), func(other string) bool { return other == task }
	w.unplaced, w.ready = slices.DeleteFunc(w.unplaced, is), slices.DeleteFunc(w.ready, is)
	return len(w.unplaced) < before
}

func (w *remoteWorld) hear(m testprogram.Message) {
	w.told, w.ended, w.vms = nil, nil, nil
	tell := func(what ...any) { w.told = append(w.told, fmt.Sprintln(what...)) }
	for _, task := range m.Tasks {
		name := task.Job + "/" + task.Name
		if id, known := w.ids[name]; known && id == task.ID {
			tell("again", name)
		}
		w.names[task.ID], w.ids[name] = name, task.ID
		if task.Nodes == 1 && !task.Spread {
			w.cores[name] = task.Cores
		}
	}
	w.update(m)
	for _, task := range m.Tasks {
		tell("new", w.names[task.ID], task.Cores, task.Nodes, task.Submit, task.Memory)
		for _, parent := range task.Parents {
			tell("edge", w.names[parent.ID], w.names[task.ID], parent.Bytes)
		}
	}
	for place, id := range m.Arrived {
		tell("arrived", place, w.names[id])
		if !slices.ContainsFunc(m.Tasks, func(task testprogram.Task) bool { return task.ID == id }) {
			tell("interrupted", w.names[id])
		}
	}
	for place, id := range m.Ready {
		tell("ready", place, w.names[id])
	}
	for _, end := range m.Ended {
		w.remove(w.names[end.ID])
		if end.State != "withdrawn" {
			w.ended = append(w.ended, w.names[end.ID])
		}
		tell("ended", w.names[end.ID], end.State, end.Host, end.Start, end.Finish)
	}
	for _, vm := range m.VMs {
		w.vms = append(w.vms, vm.Index)
	}
}

func (w *remoteWorld) news() (string, []string) {
	return fmt.Sprint(slices.Sorted(slices.Values(w.told))), w.ended
}

func (w *remoteWorld) coresIfNarrow(task string) int { return w.cores[task] }
func (w *remoteWorld) pendingVMs() []int             { return w.vms }

func (w *remoteWorld) hosts() []testprogram.Host {
	if w.decisions != nil {
		w.ask(object{"what": "hosts"})
	}
	return w.states
}

func (w *remoteWorld) tasks() (unplaced, ready []string) {
	w.hosts()
	return slices.Clone(w.unplaced), slices.Clone(w.ready)
}

func (w *remoteWorld) byID(o object) object {
	if task, has := o["task"].(string); has {
		o = maps.Clone(o)
		o["task"] = w.ids[task]
	}
	return o
}

func (w *remoteWorld) ask(question object) (value any) {
	w.update(w.wire.Ask(w.decisions, w.byID(question), &value))
	if question["what"] == "running_vms" {
		var vms []object
		fromJSON(jsonOf(value), &vms)
		for i, vm := range vms {
			vms[i] = object{"index": vm["index"], "name": vm["name"], "host": vm["host"], "target": vm["target"], "demand": vm["demand"]}
		}
		return vms
	} else if question["what"] != "running" {
		return value
	}
	var running []testprogram.End
	fromJSON(jsonOf(value), &running)
	var named []object
	for _, task := range running {
		named = append(named, object{"task": w.names[task.ID], "host": task.Host, "start": task.Start})
	}
	return named
}

func (w *remoteWorld) decide(decision object) {
	switch task, _ := decision["task"].(string); decision["kind"] {
	case "assign", "decline":
		w.remove(task)
	case "unassign", "preempt":
		w.unplaced = append(w.unplaced, task)
	}
	w.decisions = append(w.decisions, w.byID(decision))
}
