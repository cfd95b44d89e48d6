package brokers

// A Broker decides where tasks run. One value serves one run. If it is an [io.Closer] too, it is closed
// when that run ends, fails or is cancelled.
type Broker interface {
	// Decide is called once the events of an instant are over, if a task has
	// arrived, become ready, ended or been interrupted, a host has failed or been repaired, a
	// reservation has begun or ended, or the broker asked to be woken. An error ends the run.
	Decide(view *View) error
}

// A Func is a function that is a [Broker].
type Func func(view *View) error

// Decide calls f.
func (f Func) Decide(view *View) error { return f(view) }

// OnArrival returns a broker that calls place for each task of [View.Arrived], and does nothing
// else. A run is quicker with such a broker, as it need not be told when tasks become ready or end;
// so [View.Ended] may leave any out.
func OnArrival(place func(view *View, task Task)) Broker { return onArrival(place) }

type onArrival func(*View, Task)

// HeedsOnlyArrivals lets the engine leave out the other turns.
func (onArrival) HeedsOnlyArrivals() bool { return true }

func (place onArrival) Decide(view *View) error {
	for task := range view.Arrived() {
		place(view, task)
	}
	return nil
}

// A Planner decides where and in what order all the tasks of a problem run.
type Planner interface {
	Plan(problem *Problem) (Plan, error)
}

// A PlannerFunc is a function that is a [Planner].
type PlannerFunc func(problem *Problem) (Plan, error)

// Plan calls f.
func (f PlannerFunc) Plan(problem *Problem) (Plan, error) { return f(problem) }
