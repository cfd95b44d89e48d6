package refine

import "github.com/gridloom/gridloom/brokers"

// A run is an entry of a list, and what the last evaluation made of it.
type run struct {
	start, finish float64
	task          int32
	host, core    int32 // core indexes search.cores; a run of several cores has search.fixed
	cause         int32 // the position of the run that it last waited for, or none
	state, store  int32 // the P-state that it asks for and the store of its outputs, or none
}

const none = -1

// A list is a candidate plan: runs in an order in which each core serves its own.
type list []run

// tables are a problem's figures in the form that is quickest to look up.
type tables struct {
	*brokers.Problem
	hosts    int
	inputs   [][]input // by task
	times    []float64 // by task and host; nil if too many
	releases []float64 // likewise

	stagesOut bool // some task does

	cores    []brokers.Core // those met so far
	free     []float64      // by core: when earlier plans leave it
	numbered map[brokers.Core]int32
}

type input struct {
	brokers.Edge
	times []float64 // by pair of hosts; nil if too many, or there are stores

	// Otherwise the last answer is kept, as most edges stay as they are.
	way  [3]int32
	time float64
}

const mostTabled = 1 << 20

func newTables(p *brokers.Problem) tables {
	t := tables{Problem: p, hosts: p.NumHosts(), inputs: make([][]input, p.NumTasks()), numbered: map[brokers.Core]int32{}}
	edges := 0
	for task := range t.inputs {
		edges += len(p.Parents(task))
		t.stagesOut = t.stagesOut || p.StagesOut(task)
	}
	for task := range t.inputs {
		for _, e := range p.Parents(task) {
			in := input{Edge: e, way: [3]int32{none}}
			if pairs := t.hosts * t.hosts; edges*pairs <= mostTabled/8 && p.NumStores() == 0 {
				in.times = make([]float64, pairs)
				for pair := range in.times {
					in.times[pair] = p.EdgeTime(e, pair%t.hosts, pair/t.hosts)
				}
			}
			t.inputs[task] = append(t.inputs[task], in)
		}
		for host := 0; host < t.hosts && p.NumTasks()*t.hosts <= mostTabled; host++ {
			t.times, t.releases = append(t.times, p.Time(task, host)), append(t.releases, p.Release(task, host))
		}
	}
	return t
}

// timeIn returns how long a run that asks for a P-state keeps its core, with a switch
// there and one back.
func (t *tables) timeIn(r *run) float64 {
	phases := [...]brokers.Phase{{PState: int(r.state), Share: 1}}
	return t.TimeIn(int(r.task), int(r.host), phases[:]) + 2*t.Host(int(r.host)).SwitchLatency()
}

// delivered returns when a run has ended, and its files are home.
func (t *tables) delivered(r *run) float64 {
	return r.finish + t.StageOutTime(int(r.task), int(r.host))
}

func (t *tables) manner(r *run) (m brokers.Manner) {
	if r.state != none {
		m.Phases = brokers.InPState(int(r.state))
	}
	m.Store = t.storeOf(r)
	return m
}

func (t *tables) storeOf(r *run) brokers.Store {
	if r.store == none {
		return brokers.Store{}
	}
	return t.Store(int(r.store))
}

// edgeTime is for an input without a table.
func (t *tables) edgeTime(in *input, parent *run, host int32) float64 {
	if way := [3]int32{parent.host, parent.store, host}; way != in.way {
		in.way, in.time = way, t.EdgeTimeThrough(in.Edge, int(parent.host), t.storeOf(parent), int(host))
	}
	return in.time
}

func (t *tables) number(core brokers.Core) int32 {
	number, known := t.numbered[core]
	if !known {
		number = int32(len(t.cores))
		t.numbered[core], t.cores, t.free = number, append(t.cores, core), append(t.free, t.FreeAt(core))
	}
	return number
}

func (t *tables) timeAndRelease(r *run) (length, release float64) {
	cell := int(r.task)*t.hosts + int(r.host)
	if t.times != nil {
		return t.times[cell], t.releases[cell]
	}
	return t.Time(int(r.task), int(r.host)), t.Release(int(r.task), int(r.host))
}
