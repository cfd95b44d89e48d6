package brokers

import "github.com/gridloom/gridloom/decisions"

// A Plan runs every task of a problem at least once. It is one list in which a
// step waits only for earlier ones, so it cannot deadlock.
//
// A step begins as soon as its inputs are there, the steps in After have ended,
// and each of its cores has served all earlier steps. On a host whose memory can
// run out, steps that use memory also begin in list order, and so do steps that use countable
// resources. On the exclusive network each port serves its moves in list order.
//
// Where ready tasks may pass, as [Adapt] says, a run keeps to its hosts and waits only for its inputs, the steps in
// After, and room.
type Plan []Step

// A Step is a Run, a Move, or with neither a barrier.
type Step struct {
	Run   *Run
	Move  *Move
	After []int // earlier steps to wait for
}

// A Run runs a task of the problem. A further Run of the same task is a copy: it
// runs in full, and the task is done when the first finishes.
type Run struct {
	Task  int
	Cores []Core // the host of the first is the lead
	Manner

	// Planned, which may be nil, is when the planner thinks it will run. Nothing
	// waits for that. It gives the planned makespan, and tells later plans what
	// is booked.
	Planned *Span

	// Note is the planner's reason, for the decisions table. It changes no result.
	Note string

	slots decisions.Slots // in which its shares of a unit were planned
}

// A Span is an interval of simulated time.
type Span struct{ Start, Finish float64 }

// A Core is one of a host's cores.
type Core struct{ Host, Index int }

// A Move takes a datum to a host that does not have it, from a host on which an
// earlier step has put it. Moves may be left out: a Run then gets its inputs from
// an earlier copy of the producer on its own host, or else from the first copy
// to finish.
//
// On a platform with stores a datum is written once, from the first copy to finish, and
// every host reads it from there. A Move to a store, named by [Problem.Endpoint], is that
// write, and a Move to a host is a read.
type Move struct {
	Datum    Datum
	From, To int

	// With Segments above 1 it takes only the Segment-th, from 0, of so many equal parts, from
	// a host that has that part. A host has the datum once it has them all.
	Segment, Segments int
	// InTurn has it wait for the earlier such moves from its source, of any plan.
	InTurn bool
	// Alone has it wait until the earlier moves that go alone have left its links
	// and ports, so that in no network model do they slow each other.
	Alone bool
	// Planned, which may be nil, tells later plans what such a move has booked.
	Planned *Span
}
