package explain

// A Cause is what a stretch of time went to. docs/guides/explain.md defines each.
type Cause string

// The causes.
const (
	Computing    Cause = "computing"
	Transfers    Cause = "transfers"
	Parents      Cause = "parents" // only in a task's own story
	Cores        Cause = "cores"
	Memory       Cause = "memory"
	Resources    Cause = "resources"
	Reservations Cause = "reservations"
	Boots        Cause = "boots"
	Queue        Cause = "queue"
	Ports        Cause = "ports"
	Broker       Cause = "broker"
	Dispatch     Cause = "dispatch"
	Failed       Cause = "failed attempts"
	Preempted    Cause = "preempted attempts"
	Copies       Cause = "copies"
	Repairs      Cause = "repairs"
	Arrivals     Cause = "arrivals"
	OtherWait    Cause = "other waits"
	OtherJobs    Cause = "unshared jobs"
	Untraced     Cause = "untraced"
)

func causes() []Cause {
	return []Cause{
		Computing, Transfers, Cores, Memory, Resources, Reservations, Queue, Ports, Broker, Boots, Dispatch,
		Failed, Preempted, Copies, Repairs, Arrivals, OtherWait, OtherJobs, Untraced,
	}
}

// A Span is a stretch of the clock, and what it went to.
type Span struct {
	Cause  Cause   `json:"cause"`
	Start  float64 `json:"start"`
	Finish float64 `json:"finish"`
}

// seconds are sums by cause.
type seconds map[Cause]float64

func (s seconds) add(spans ...Span) {
	for _, span := range spans {
		s[span.Cause] += span.Finish - span.Start
	}
}
