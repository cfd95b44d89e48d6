package state

import "github.com/gridloom/gridloom/entities"

// Nominal returns the run time of all the task's work by its description, at the top
// speed of a host that can join it. It is for the engine: brokers get the Estimate.
func (r *Run) Nominal(t *Task, host int) float64 {
	if !t.Timed() {
		return t.work / r.hosts[host].speed
	}
	return t.limits.secondsOn(host)
}

// Estimate returns the run time that brokers see, on a host that can join the
// task, as fast as that host now is. A batch job shows only its walltime.
func (r *Run) Estimate(t *Task, host int) float64 { return r.EstimateIn(t, host, nil) }

// EstimateIn is Estimate for a task that asks for phases, which may be nil.
func (r *Run) EstimateIn(t *Task, host int, phases []entities.Phase) float64 {
	if t.IsBatch() {
		return t.Walltime()
	}
	h, seconds := &r.hosts[host], r.Nominal(t, host)
	if !t.FromScratch() {
		seconds = float64(seconds*(1-t.Saved())) + t.ResumeCost()
	}
	if phases == nil && h.resting == 0 && !h.loaded && h.carried == 0 {
		return seconds
	}
	return seconds * h.StretchIn(phases, r.Now())
}

// EstimateOn returns the run time on all of a task's hosts together.
func (r *Run) EstimateOn(t *Task, shares []entities.Share, phases []entities.Phase) (seconds float64) {
	if len(phases) < 2 || len(shares) == 1 {
		for _, share := range shares {
			seconds = max(seconds, r.EstimateIn(t, share.Host, phases))
		}
		return seconds
	}
	for _, phase := range phases { // another host may be the slowest in each
		seconds += float64(phase.Share * r.EstimateOn(t, shares, []entities.Phase{{PState: phase.PState, Share: 1}}))
	}
	return seconds
}

// LostPlace reports whether the task has had a place, and needs another. Its inputs may have been sent there.
func (t *Task) LostPlace() bool { return t.wasPlaced && t.NeedsPlace() }

// DatumArrival is that of [Replicas].
func (r *Run) DatumArrival(producer *Task, datum, host int) (at float64, sent bool) {
	if !producer.wasDone {
		return 0, false
	}
	return r.config.Replicas().DatumArrival(producer, datum, host)
}

// StagingTimes estimates how long the files that a task stages in, and out, take
// between their homes and a host. Shared files count too. For a task that has lost its place, a file that has been sent takes only the time that is left.
func (r *Run) StagingTimes(t *Task, host int) (in, out float64) {
	sources, _ := t.Homes()
	for i, home := range sources {
		seconds := r.Path(home, host).Time(t.Terms().StageIn[i].Bytes)
		if t.LostPlace() {
			if at, sent := r.config.Replicas().FileArrival(t, i, host); sent {
				seconds = at - r.Now()
			}
		}
		in = max(in, seconds)
	}
	if len(t.Reads()) > 0 {
		in = max(in, r.Catalog().ReadTime(t, host))
	}
	return in, r.StageOutTime(t, host)
}

// StageOutTime is the second of those.
func (r *Run) StageOutTime(t *Task, host int) (out float64) {
	_, targets := t.Homes()
	for i, home := range targets {
		out = max(out, r.Path(host, home).Time(t.StagedOut()[i].Bytes))
	}
	return out
}

// StretchIn returns how many times as long work is expected to take as at top speed,
// if it asks for the phases, which may be nil.
func (h *Host) StretchIn(phases []entities.Phase, now float64) (stretch float64) {
	if h.carried > 0 {
		return h.carried
	} else if phases == nil || !h.Scaling.Governor.HeedsBroker() {
		return h.Stretch(h.resting) * h.Slowdown(now)
	}
	for _, phase := range phases {
		stretch += float64(phase.Share * h.Stretch(min(phase.PState, h.NumPStates()-1)))
	}
	return stretch * h.Slowdown(now)
}
