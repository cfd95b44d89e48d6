package events

import (
	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/resource"
)

// A Job is a job in flight.
type Job struct {
	Spec *entities.Job
	// Slot is a small number that no other job in flight has, and that a later one will have. An observer can
	// keep what it knows of jobs in a slice, and begin anew at each arrival.
	Slot int
}

// A Task is a task in flight.
type Task struct {
	Job   Job
	Index int // in its job
	Slot  int // like that of a job
}

// Spec describes the task.
func (t Task) Spec() *entities.Task { return &t.Job.Spec.Tasks()[t.Index] }

// JobArrived tells of a job, before any broker sees it.
type JobArrived struct {
	Job
	Time      float64   // after its submit time, if it has waited for shared files to be written
	FirstTask int       // the slot of its first task; those of the others follow
	Factors   []float64 // by task: its true run time over that which is described

	OfBroker     bool           // a broker has submitted it
	Replaces     *entities.Task // the divisible task whose parts it is; that leaves no further event
	ReplacedSlot int            // that of its job
}

// JobEnded tells that a job's tasks have ended and its files are home, or that the run has been stopped first.
// Copies of its tasks may outlast it.
type JobEnded struct {
	Job
	Time float64
	// State is done if all its tasks are. Otherwise it is the first of unfinished, rejected, killed and failed that applies.
	State entities.State
}

// TaskPlaced tells that a task, or a copy of it, has been given hosts.
type TaskPlaced struct {
	Task
	Time    float64
	Shares  []entities.Share // the lead first
	Planned *decisions.Span  // if a planner has said when it will run
}

// An Attempt is a task, or a copy of it, that has its cores.
type Attempt struct {
	Task
	Number               int              // no other attempt that runs has it
	Shares               []entities.Share // the lead first
	Submit, Ready, Start float64
	Planned              *decisions.Span
	Saved                float64     // the share of the work that had been kept
	Ran                  float64     // the seconds of the earlier attempts whose progress preemptions had kept
	Held                 [][]Holding // parallel to Shares; nil if it holds no countable resources
}

// A Holding is an Amount of the resource of a Name, and the Units of a host that serve it, numbered there from 0.
type Holding = resource.Holding

// AttemptEnded tells that an attempt has left its cores.
type AttemptEnded struct {
	Attempt
	Finish    float64
	State     entities.State // done, killed, unfinished, or failed if it was cut short
	Cause     string         // unless it is done: as in the tasks table
	Cores     []int          // that it held on space-shared hosts, numbered through the platform
	Cost      float64        // of those, without rent
	Preempted bool           // a broker has cut it short
	Again     bool           // its task was done before, and its outputs were lost
	Last      bool           // its task ends by it
}

// TaskEnded tells that a task has reached its last state.
type TaskEnded struct {
	Task
	Time      float64
	Deadline  float64 // 0 if it has none
	State     entities.State
	Cause     string  // unless it is done: as in the tasks table
	Again     bool    // it was done before, and has been run again as its outputs were lost
	ByAttempt bool    // it ends with an attempt, which has just been told
	Saved     float64 // the share of the work that had been kept
}
