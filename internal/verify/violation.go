package verify

import (
	"fmt"
	"strconv"
)

// A Rule is something that every honest result obeys.
type Rule string

// The rules of a run.
const (
	Accounting   Rule = "accounting"    // every task and listed transfer has its rows, and no row is foreign
	Submitted    Rule = "submitted"     // a broker's own jobs are sound, and a split does all of its task
	Status       Rule = "status"        // a task is rejected or failed only for cause
	Placement    Rule = "placement"     // a task has hosts that suit it
	Precedence   Rule = "precedence"    // it starts after its submit time and its parents
	DataArrival  Rule = "data-arrival"  // and after its inputs have come
	Dispatch     Rule = "dispatch"      // and after the dispatcher has served it
	Cores        Rule = "cores"         // no core serves two tasks
	Memory       Rule = "memory"        // no host holds more than it has
	Resources    Rule = "resources"     // a task holds the units that it asks for, and none is given out twice
	Duration     Rule = "duration"      // a task runs as long as its work takes
	Walltime     Rule = "walltime"      // or is killed, exactly when that is too long
	Outages      Rule = "outages"       // hosts and links are down when the scenario says
	Failures     Rule = "failures"      // which cuts short just the attempts that run then
	Retries      Rule = "retries"       // they are tried again as often as allowed
	Checkpoints  Rule = "checkpoints"   // from what they had saved
	Preemption   Rule = "preemption"    // a task that a broker stops resumes with what it kept, and moves with its memory
	Remakes      Rule = "remakes"       // one that is done runs again only for an output that is lost and needed
	Reservations Rule = "reservations"  // reserved hosts serve their jobs alone
	PStates      Rule = "pstates"       // each core is in one state at a time, and a switch takes its time
	Governor     Rule = "governor"      // in the state that its governor picks
	Modes        Rule = "modes"         // hosts rest and wake as they can, and work only when on
	Staging      Rule = "staging"       // files come before a task, and leave after it
	Storage      Rule = "storage"       // data go through a store that has room
	Reads        Rule = "reads"         // a task has its shared files, as soon as a copy or a transfer brings them
	Replicas     Rule = "replicas"      // copies of those are made, kept and lost for cause
	Fetch        Rule = "fetch"         // they come once, from whole copies, in parts that add up
	Source       Rule = "source"        // and from the best
	Eviction     Rule = "eviction"      // only idle copies make room, in the policy's order
	MinCopies    Rule = "min-copies"    // enough of them are kept up
	Transfer     Rule = "transfer"      // the right bytes move, once, from a host that has them
	Cutoff       Rule = "cutoff"        // while both its ends are up
	Wanted       Rule = "wanted"        // and just as long as a reader wants them
	Route        Rule = "route"         // over the platform's route
	TransferTime Rule = "transfer-time" // in the time that the route allows
	LinkDown     Rule = "link-down"     // and not while a link of it carries nothing
	LinkCapacity Rule = "link-capacity" // no link carries more than it can
	FairShare    Rule = "fair-share"    // links are shared max-min fairly
	Exclusive    Rule = "exclusive"     // or held, like ports, by one transfer at a time
	Stays        Rule = "stays"         // a VM lives its life on hosts that suit it, and its tasks within that
	Migrations   Rule = "migrations"    // it moves by the rounds that its memory needs
	CPU          Rule = "cpu"           // and gets its share of what its host has
	Leases       Rule = "leases"        // a rented host is booted and paid for
	Hosts        Rule = "hosts"         // the hosts table follows from the platform and the tasks
	Stores       Rule = "stores"        // the stores table from the transfers
	Energy       Rule = "energy"        // power and energy from both
	Tariffs      Rule = "tariffs"       // their price and carbon from those
	Jobs         Rule = "jobs"          // the jobs table from the tasks, files and bills
	Until        Rule = "until"         // a run stops at its limit, and only then is anything unfinished
	Market       Rule = "market"        // jobs pay what was agreed, and the sites' accounts sum up
	Figures      Rule = "figures"       // and the runs table
)

// The rules of a folder.
const (
	Sweep      Rule = "sweep"      // each row is the run that its run_id says, once
	Incomplete Rule = "incomplete" // no run is missing
)

// A Violation is one breach of a rule.
type Violation struct {
	Rule    Rule   `json:"rule"`
	RunID   *int64 `json:"run_id"` // nil if it concerns no one run
	Message string `json:"message"`
}

func (v Violation) String() string { return string(v.Rule) + ": " + v.Message }

// mostPerRule keeps one fault, repeated in a million rows, from burying the others.
const mostPerRule = 10

// findings collects violations.
type findings struct {
	run    *int64 // the one being audited
	listed []Violation
	counts map[Rule]int64

	model   int      // of the result
	leftOut []string // the checks that it is too old for
}

func (f *findings) report(rule Rule, format string, args ...any) {
	if f.counts == nil {
		f.counts = map[Rule]int64{}
	}
	if f.counts[rule]++; f.counts[rule] <= mostPerRule {
		f.listed = append(f.listed, Violation{rule, f.run, fmt.Sprintf(format, args...)})
	}
}

// figure shows a value that may be null.
func figure(x *float64) string {
	if x == nil {
		return "null"
	}
	return strconv.FormatFloat(*x, 'g', -1, 64)
}

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
