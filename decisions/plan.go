package decisions

import "slices"

// A Plan is steps that run each of some tasks at least once. Package brokers has the rules.
type Plan struct {
	Tasks []Task         `json:"tasks"`
	Steps []Step         `json:"steps"`
	Slots map[int]Slots  `json:"slots,omitzero"` // by step
	Notes map[int]string `json:"notes,omitzero"` // likewise: the planner's reasons, which change nothing

	// Passing lets a run start on any cores of its hosts, once it is ready and they have room.
	Passing bool `json:"passing,omitzero"`
}

// A Step is a Run, a Move, or with neither a barrier.
type Step struct {
	Run   *Run  `json:"run,omitzero"`
	Move  *Move `json:"move,omitzero"`
	After []int `json:"after,omitzero"` // earlier steps to wait for
}

// A Run runs a task, or a copy of it.
type Run struct {
	Task  int    `json:"task"`  // among those of the plan
	Cores []Core `json:"cores"` // the host of the first is the lead
	Manner
	Planned *Span `json:"planned,omitzero"`
}

// A Core is one of a host's cores.
type Core struct {
	Host  int `json:"host"`
	Index int `json:"index"`
}

// A Span is an interval of simulated time.
type Span struct {
	Start  float64 `json:"start"`
	Finish float64 `json:"finish"`
}

// A Move takes a datum, or one of its equal segments, from one endpoint to another.
type Move struct {
	Producer Task `json:"producer"`
	Datum    int  `json:"datum"` // of the producer's job
	From     int  `json:"from"`
	To       int  `json:"to"`

	Segment  int   `json:"segment,omitzero"`
	Segments int   `json:"segments,omitzero"`
	InTurn   bool  `json:"in_turn,omitzero"`
	Alone    bool  `json:"alone,omitzero"`
	Planned  *Span `json:"planned,omitzero"`
}

// clone copies what a plan shares with its planner.
func (p *Plan) clone() *Plan {
	steps := slices.Clone(p.Steps)
	for i := range steps {
		s := &steps[i]
		s.After = slices.Clone(s.After)
		if s.Run != nil {
			s.Run = &Run{s.Run.Task, s.Run.Cores, Manner{slices.Clone(s.Run.Phases), s.Run.Store}, copyOf(s.Run.Planned)}
		}
		if s.Move != nil {
			s.Move = copyOf(s.Move)
			s.Move.Planned = copyOf(s.Move.Planned)
		}
	}
	return &Plan{p.Tasks, steps, p.Slots, p.Notes, p.Passing}
}

func copyOf[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}
