// Package decisions is what a broker decides, as plain values.
//
// A broker decides by the methods of its view, each of which makes one [Decision]. A run checks and applies
// them one by one, and can keep them in a [Log], from which it can be replayed. All of it encodes as JSON.
package decisions

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/power"
)

// A Kind says what is decided, and so which fields of a [Decision] count.
type Kind string

// The kinds, each with its fields.
const (
	Assign   Kind = "assign"   // Task, Manner, and Shares or else Host as the lead
	Follow   Kind = "follow"   // Plan
	Unassign Kind = "unassign" // Task
	Preempt  Kind = "preempt"  // Task
	MoveTask Kind = "move"     // as Assign
	Decline  Kind = "decline"  // Task, and perhaps Lack with Text as its figures
	Submit   Kind = "submit"   // Text as the job's name, and NewTasks
	Split    Kind = "split"    // Task, Parts

	Switch   Kind = "switch"   // Host, Mode
	Scale    Kind = "scale"    // Host, PState
	Withhold Kind = "withhold" // Host, Undo

	PlaceVM Kind = "place-vm" // VM, Host
	Migrate Kind = "migrate"  // VM, Host
	Suspend Kind = "suspend"  // VM, Undo

	Replicate Kind = "replicate" // File, Host

	Delegate Kind = "delegate" // Site
	Hand     Kind = "hand"     // Local, Task
	Replace  Kind = "replace"  // Local

	Sell Kind = "sell" // Task for its job, Site, Price

	Wake           Kind = "wake"             // Time
	Warn           Kind = "warn"             // Text
	OfferSlowHosts Kind = "offer-slow-hosts" // the broker wants even hosts that are too slow for a walltime
	HeedArrivals   Kind = "heed-arrivals"    // the broker wants no turn for a task that becomes ready or ends
	KeepNews       Kind = "keep-news"        // a caller let the turn pass, so its news and its ended jobs stay; with Undo, the caller has seen them
)

// A Decision is one act of a broker. Hosts, sites, stores, VMs and shared files are numbered from 0, as listed.
type Decision struct {
	Kind  Kind `json:"kind"`
	Queue int  `json:"queue,omitzero"` // whose decision it is; 0 is the run's own broker

	Task   Task             `json:"task,omitzero"`
	Host   int              `json:"host,omitzero"`
	Shares []entities.Share `json:"shares,omitzero"`
	Slots  Slots            `json:"slots,omitzero"`
	Manner
	Plan     *Plan     `json:"plan,omitzero"`
	NewTasks []NewTask `json:"new_tasks,omitzero"`
	Parts    []Part    `json:"parts,omitzero"`

	Mode   power.Mode `json:"mode,omitzero"`
	PState int        `json:"pstate,omitzero"`
	VM     int        `json:"vm,omitzero"`
	File   int        `json:"file,omitzero"`
	Undo   bool       `json:"undo,omitzero"`

	Site  int `json:"site,omitzero"`
	Local int `json:"local,omitzero"` // among those to which the broker has delegated

	Price float64 `json:"price,omitzero"`

	Time float64 `json:"time,omitzero"`
	Text string  `json:"text,omitzero"`
	Lack string  `json:"lack,omitzero"`

	Note string `json:"note,omitzero"` // the broker's reason, for any kind; it changes nothing
}

// A Task names a task in flight. The slot of a job that has ended is given to a later one.
type Task struct {
	JobSlot int32 `json:"job_slot"`
	Index   int32 `json:"index"` // in its job
}

// Slots say, by host, which shares of a unit are to have one unit together: for each of a task's resources a number
// from 0, which counts only if the task asks for a share. A step of a plan waits for its slots. Any other
// share goes to the fullest unit that has room, if it was given no slot or that has none when its task could start.
type Slots map[int][]int

// A Manner is how a task runs, beyond where.
type Manner struct {
	Phases []entities.Phase `json:"phases,omitzero"`
	Store  *int             `json:"store,omitzero"` // that takes its outputs; nil for the default
}

// A NewTask is a task of one core, in a job that a broker submits.
type NewTask struct {
	Name   string     `json:"name"`
	Work   float64    `json:"work"`
	Host   *int       `json:"host,omitzero"` // the only one that may run it
	Inputs []NewInput `json:"inputs,omitzero"`
}

// A NewInput is a datum from an earlier task of that job.
type NewInput struct {
	Task  int     `json:"task"`
	Bytes float64 `json:"bytes"`
}

// A Part is the units of a divisible task that one host takes.
type Part struct {
	Host  int `json:"host"`
	Units int `json:"units"`
}

// A Log is all decisions of a run, in order.
type Log []Entry

// An Entry is a decision, and when it was made.
type Entry struct {
	Turn   int     `json:"turn"` // from 1
	At     float64 `json:"at"`
	Paused bool    `json:"paused,omitzero"` // the run was stopped at this time, and not by a turn of its own
	Decision
}

// Add appends a copy of an entry, whose slices may be the broker's to use again.
func (l *Log) Add(e Entry) {
	e.Shares, e.Phases = slices.Clone(e.Shares), slices.Clone(e.Phases)
	if e.Plan != nil {
		e.Plan = e.Plan.clone()
	}
	*l = append(*l, e)
}
