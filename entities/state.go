package entities

// A State is how far a task has come. Every task ends in one of the last five.
type State uint8

// The states.
const (
	Waiting  State = iota // for its submit time or a parent
	Ready                 // it needs only a place, its data and its cores
	Running               // it has its cores
	Done                  // it ran to its end
	Killed                // it ran past its walltime
	Rejected              // no hosts could ever run it
	Failed                // a parent did not end done

	Unfinished // the run was stopped first; only observers see this
)

// Ended reports whether the state is final.
func (s State) Ended() bool { return s >= Done }

func (s State) String() string {
	return [...]string{"waiting", "ready", "running", "done", "killed", "rejected", "failed", "unfinished"}[s]
}
