package board

import "github.com/gridloom/gridloom/entities"

// A Job is a job in flight.
type Job struct {
	Spec  entities.Job
	Tasks []Task
	Slot  int // where the engine keeps its own part
}

// A Task is a task in flight.
type Task struct {
	Spec   *entities.Task
	Job    *Job
	limits *limits // nil if any core can run it

	ReadyAt, Start float64
	// Finish is when the task ended, or is expected to once it is placed.
	Finish float64
	// Host leads its first placement; once it is done, the copy that finished first.
	Host int32

	Index  int32 // in its job
	Listed int32 // scratch: its index in the problem last made
	desk   int32
	store  int32 // 1 more than that chosen for its outputs

	State    entities.State
	Placed   bool
	Declined bool // by the broker, or an ancestor was, or it was split; it is about to end

	first Placement // most tasks have no other, and are quicker to reach with it beside them
}

// NeedsPlace reports whether the task still waits for a broker.
func (t *Task) NeedsPlace() bool { return !t.Placed && !t.Declined && !t.State.Ended() }

// Plain reports whether any core that is up can run the task, with an estimate of work over speed.
func (t *Task) Plain() bool {
	return t.limits == nil || t.limits.anyHost && !t.Timed() && !t.IsBatch() && !t.Tight() && t.limits.saved == 0 && len(t.limits.homes) == 0
}

// TakesAnyCore reports whether the task needs one core, and any of any host will do.
func (t *Task) TakesAnyCore() bool { return t.limits == nil || t.limits.anyHost }

// Wide reports whether the task takes, or may take, several hosts.
func (t *Task) Wide() bool { return t.Spec.Nodes > 1 || t.Spec.TermsOrNone().Spread }

// Timed reports whether the task has a time for each host in place of work.
func (t *Task) Timed() bool { return t.limits != nil && t.limits.seconds != nil }

// IsBatch reports whether the task is a job of its own with a walltime.
func (t *Task) IsBatch() bool {
	return t.Spec.Terms != nil && t.Spec.Terms.Walltime > 0 && len(t.Job.Tasks) == 1
}

// Pinned reports whether the task names its host.
func (t *Task) Pinned() bool { return len(t.Named()) > 0 }

// Named returns the hosts that the task must have. The first must lead it.
func (t *Task) Named() []int {
	if t.limits == nil {
		return nil
	}
	return t.limits.named
}

// Homes returns the endpoints of the files that the task stages in, and out.
func (t *Task) Homes() (in, out []int) {
	if t.limits == nil || t.limits.homes == nil {
		return nil, nil
	}
	inputs := len(t.Spec.Terms.StageIn)
	return t.limits.homes[:inputs], t.limits.homes[inputs:]
}

// NoStore stands for the default, in place of a store's index.
const NoStore = -1

// Store returns the store that was chosen for the task's outputs, or NoStore.
func (t *Task) Store() int { return int(t.store) - 1 }

// SetStore chooses the store for the task's outputs.
func (t *Task) SetStore(store int) { t.store = int32(store + 1) }

// LargestOutput returns the bytes of the task's largest datum; 0 if it has none.
func (t *Task) LargestOutput() (bytes float64) {
	for _, d := range t.Job.Spec.Outputs(int(t.Index)) {
		if d.Datum != entities.NoDatum {
			bytes = max(bytes, t.Job.Spec.Data()[d.Datum].Bytes)
		}
	}
	return bytes
}

// Saved returns the share of the task's work that checkpoints have kept.
func (t *Task) Saved() float64 {
	if t.limits == nil {
		return 0
	}
	return t.limits.saved
}

// Save notes that checkpoints have kept a share of its work.
func (t *Task) Save(share float64) {
	l := t.ownLimits()
	l.saved = max(l.saved, min(1, share))
}

// Nominal returns the run time of all the task's work by its description, at the top
// speed of a host that can join it. It is for the engine: brokers get the Estimate.
func (b *Board) Nominal(t *Task, host int) float64 {
	if !t.Timed() {
		return t.Spec.Work / b.Hosts[host].Speed
	}
	return t.limits.secondsOn(host)
}

// Estimate returns the run time that brokers see, on a host that can join the
// task, as fast as that host now is. A batch job shows only its walltime.
func (b *Board) Estimate(t *Task, host int) float64 { return b.EstimateIn(t, host, nil) }

// EstimateIn is Estimate for a task that asks for phases, which may be nil.
func (b *Board) EstimateIn(t *Task, host int, phases []entities.Phase) float64 {
	if t.IsBatch() {
		return t.Spec.Terms.Walltime
	}
	h, seconds := &b.Hosts[host], b.Nominal(t, host)
	if saved := t.Saved(); saved > 0 {
		seconds *= 1 - saved
	}
	if phases == nil && h.Resting == 0 && h.BackgroundLoad == nil && h.carried == 0 {
		return seconds
	}
	return seconds * h.StretchIn(phases, b.Now)
}

// EstimateOn returns the run time on all of a task's hosts together.
func (b *Board) EstimateOn(t *Task, shares []entities.Share, phases []entities.Phase) (seconds float64) {
	if len(phases) < 2 || len(shares) == 1 {
		for _, share := range shares {
			seconds = max(seconds, b.EstimateIn(t, share.Host, phases))
		}
		return seconds
	}
	for _, phase := range phases { // another host may be the slowest in each
		seconds += float64(phase.Share * b.EstimateOn(t, shares, []entities.Phase{{PState: phase.PState, Share: 1}}))
	}
	return seconds
}

// StagingTimes estimates how long the files that a task stages in, and out, take
// between their homes and a host.
func (b *Board) StagingTimes(t *Task, host int) (in, out float64) {
	sources, _ := t.Homes()
	for i, home := range sources {
		in = max(in, b.Paths.Between(home, host).Time(t.Spec.Terms.StageIn[i].Bytes))
	}
	return in, b.StageOutTime(t, host)
}

// StageOutTime is the second of those.
func (b *Board) StageOutTime(t *Task, host int) (out float64) {
	_, targets := t.Homes()
	for i, home := range targets {
		out = max(out, b.Paths.Between(host, home).Time(t.Spec.Terms.StageOut[i].Bytes))
	}
	return out
}
