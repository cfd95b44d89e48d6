package entities

import (
	"errors"
	"fmt"
	"math"
)

// A Task is work for some cores. It takes Cores on each of Nodes hosts of one
// site, and runs at the pace of the slowest. The first of those hosts, its lead,
// receives its inputs and holds its outputs.
type Task struct {
	Name     string
	Work     float64 // flop for each core
	Submit   float64 // it starts no earlier
	Cores    int     // at least 1
	Nodes    int     // at least 1
	Position int     // tasks that arrive together are listed in this order
	Line     int     // in the file that describes it, for messages
	Terms    *Terms  // nil if it has none; see [Task.TermsOrNone]
}

// Terms are the conditions that most tasks do not have. Tasks may share them.
type Terms struct {
	Times       Times      // in place of Work
	Memory      float64    // on each of its hosts
	Resources   Resources  // on each of its hosts
	Priority    float64    // for brokers that heed it: higher goes first
	Walltime    float64    // it is killed if it runs longer; 0 is no limit
	Deadline    float64    // the time by which it should be done; 0 is none
	Needs       []string   // tags that its hosts must have
	Host        string     // the only host that may lead it
	Hosts       []string   // hosts that must be among its Nodes; the first leads it
	Site        string     // the only site that may run it
	User        string     // for access rights and fair shares
	Budget      float64    // its part of what its job should cost at most; 0 is none
	Reservation string     // the advance reservation in which it is to run
	Divisible   *Divisible // or nil; such a task is a job of its own
	Logged      *Logged    // or nil
	StageIn     []File     // brought to its lead before it starts
	StageOut    []File     // taken from there once it is done
	Reads       []string   // shared files, which are brought to its lead before it starts
	Writes      []string   // shared files, which go to the places of their master copies once it is done
	Polling     []string   // hosts whose cores spin when they have no work, for as long as its job lasts
	Distinct    bool       // no two such tasks of a job may have the same host
	Overuse     bool       // the Walltime is only an estimate, and does not kill it
	Spread      bool       // take the Cores from any hosts of one site
}

// TimeLimit returns the run time past which the task is killed; 0 is no limit.
func (t *Terms) TimeLimit() float64 {
	if t.Overuse {
		return 0
	}
	return t.Walltime
}

// A File is data that no task produces, or that none reads. Tasks of one job that stage
// in the same name share the file.
type File struct {
	Name  string
	Bytes float64
	Home  string // a host or store
}

// Times gives a task's run time on each of the only hosts that can run it.
type Times struct {
	Hosts   []string
	Seconds []float64
}

// TermsOrNone returns the task's terms, or new empty ones, which belong to no task.
func (t *Task) TermsOrNone() *Terms {
	if t.Terms == nil {
		return new(Terms)
	}
	return t.Terms
}

func (t *Task) check() error {
	switch {
	case t.Name == "":
		return errors.New("it needs a name")
	case t.Cores < 1 || t.Cores > MaxCores:
		return fmt.Errorf("cores must be from 1 to %d, not %d", MaxCores, t.Cores)
	case t.Nodes < 1 || t.Nodes > MaxHosts:
		return fmt.Errorf("nodes must be from 1 to %d, not %d", MaxHosts, t.Nodes)
	case !isAmount(t.Work):
		return notAmount("work", t.Work)
	case !isAmount(t.Submit):
		return notAmount("submit", t.Submit)
	case t.Terms != nil:
		return t.checkTerms()
	}
	return nil
}

func (t *Task) checkTerms() error {
	terms := t.Terms
	switch {
	case terms.Spread && t.Nodes > 1:
		return errors.New("spread takes its cores from any number of hosts, so it cannot have nodes too")
	case !isAmount(terms.Memory):
		return notAmount("memory", terms.Memory)
	case math.IsNaN(terms.Priority) || math.IsInf(terms.Priority, 0):
		return fmt.Errorf("priority must be a finite number, not %v", terms.Priority)
	case len(terms.Resources) > 0 && (terms.Distinct || terms.Divisible != nil):
		return errors.New("a distinct or divisible task cannot have resources")
	case !isAmount(terms.Walltime):
		return notAmount("walltime", terms.Walltime)
	case !isAmount(terms.Deadline):
		return notAmount("deadline", terms.Deadline)
	case !isAmount(terms.Budget):
		return notAmount("budget", terms.Budget)
	case len(terms.Hosts) > 0 && (terms.Spread || terms.Host != ""):
		return errors.New("hosts names some of its nodes, so it cannot have host or spread too")
	case terms.Distinct && (t.Cores*t.Nodes > 1 || terms.Host != "" || terms.Site != "" || terms.Memory > 0 || len(terms.Hosts)+len(terms.Needs)+len(terms.Times.Hosts) > 0):
		return errors.New("a distinct task takes one core of any host, so it cannot have cores, nodes, times, host, hosts, site, memory or needs")
	case len(terms.Hosts) > t.Nodes:
		return fmt.Errorf("hosts names %d hosts, but nodes is %d", len(terms.Hosts), t.Nodes)
	case len(terms.Times.Hosts) != len(terms.Times.Seconds):
		return errors.New("times needs one figure for each of its hosts")
	}
	if err := terms.Resources.Check(true); err != nil {
		return err
	}
	for i, seconds := range terms.Times.Seconds {
		if !isAmount(seconds) {
			return notAmount("the time on "+terms.Times.Hosts[i], seconds)
		}
	}
	if terms.Divisible != nil {
		if err := t.checkDivisible(); err != nil {
			return err
		}
	}
	for _, files := range [...][]File{terms.StageIn, terms.StageOut} {
		for _, file := range files {
			if !isAmount(file.Bytes) {
				return notAmount("the size of "+file.Name, file.Bytes)
			} else if file.Name == "" || file.Home == "" {
				return errors.New("a file that is staged needs a name and a home")
			}
		}
	}
	return nil
}
