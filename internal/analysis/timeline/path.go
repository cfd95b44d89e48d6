package timeline

// A Path is the chain of activities and waits that decided the makespan. Its steps
// follow one another without gap or overlap, from the first submit to the last finish.
type Path struct {
	Steps    []Step // none if nothing ran, or if a VM outlasted all tasks and transfers
	Inferred bool   // the workload could not be rebuilt, so dependencies were read off the times
}

// A Step is a part of a critical path.
type Step struct {
	Kind          Kind
	Start, Finish float64
	Job, Name     string // a wait has those of what waited
	Where         string
	Tie           Tie
}

// A Tie is how a step held up the next activity. Of causes that end together, the first in this order wins.
type Tie uint8

// The ties.
const (
	None   Tie = iota // it is the last step, or a wait
	Data              // it made or brought the next one's data
	Parent            // the next task depends on it
	Retry             // it was an attempt at the same task
	Cores             // it held cores that the next task took
	Host              // it ran on a host of the next task
	Port              // it was a transfer with an end in common
	Queue             // it ran elsewhere, and the broker acted when it ended
)

func (t Tie) String() string {
	return [...]string{"", "data", "parent", "retry", "held its cores", "held its host", "held its port", "ahead in the queue"}[t]
}

// Resource reports whether the step was another's work, which the next had only to wait out.
func (t Tie) Resource() bool { return t >= Cores }
