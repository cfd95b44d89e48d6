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
			w = &remoteWorld{wire: wire, states: m.Hosts, cores: map[string]int{}, names: map[int]string{}, ids: map[string]int{}, isReady: map[string]bool{}}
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
	wire       testprogram.Wire
	states     []testprogram.Host
	names      map[int]string
	ids, cores map[string]int
	isReady    map[string]bool // has the tasks without a place
	told       []string
	vms        []int
	decisions  []object
}

func (w *remoteWorld) update(m testprogram.Message) {
	w.decisions = nil
	for _, host := range m.Hosts {
		host.PStates, host.Rests = w.states[host.Index].PStates, w.states[host.Index].Rests
		if jsonOf(host) == jsonOf(w.states[host.Index]) {
			panic("a host is sent that has not changed")
		}
		w.states[host.Index] = host
	}
}

func (w *remoteWorld) hear(m testprogram.Message) {
	w.update(m)
	w.told, w.vms = nil, nil
	tell := func(what ...any) { w.told = append(w.told, fmt.Sprintln(what...)) }
	for _, task := range m.Arrived {
		name := task.Job + "/" + task.Name
		if id, known := w.ids[name]; known && id == task.ID {
			tell("again", name)
		}
		w.names[task.ID], w.ids[name], w.isReady[name] = name, task.ID, false
		if task.Nodes == 1 && !task.Spread {
			w.cores[name] = task.Cores
		}
	}
	for _, task := range m.Arrived {
		tell("arrived", w.names[task.ID], task.Cores, task.Nodes, task.Submit, task.Memory)
		for _, parent := range task.Parents {
			tell("edge", w.names[parent.ID], w.names[task.ID], parent.Bytes)
		}
	}
	for _, id := range m.Interrupted {
		w.isReady[w.names[id]] = false
		tell("interrupted", w.names[id])
	}
	for place, id := range m.Ready {
		w.isReady[w.names[id]] = true
		tell("ready", place, w.names[id])
	}
	for _, end := range m.Ended {
		delete(w.isReady, w.names[end.ID])
		tell("ended", w.names[end.ID], end.State, end.Host, end.Start, end.Finish)
	}
	for _, vm := range m.VMs {
		w.vms = append(w.vms, vm.Index)
	}
}

func (w *remoteWorld) news() string                  { return fmt.Sprint(slices.Sorted(slices.Values(w.told))) }
func (w *remoteWorld) coresIfNarrow(task string) int { return w.cores[task] }
func (w *remoteWorld) pendingVMs() []int             { return w.vms }

func (w *remoteWorld) hosts() []testprogram.Host {
	if w.decisions != nil {
		w.ask(object{"what": "hosts"})
	}
	return w.states
}

func (w *remoteWorld) tasks() (unplaced, ready []string) {
	for _, task := range slices.Sorted(maps.Keys(w.isReady)) {
		if unplaced = append(unplaced, task); w.isReady[task] {
			ready = append(ready, task)
		}
	}
	return unplaced, ready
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
	if question["what"] != "running" {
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
	if task, _ := decision["task"].(string); decision["kind"] == "assign" {
		delete(w.isReady, task)
	}
	w.decisions = append(w.decisions, w.byID(decision))
}
