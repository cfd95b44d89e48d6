package batch

import (
	"errors"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

const gpu = "gpu" // the countable resource

// tiresiasParams is the parameters of [newTiresias].
type tiresiasParams struct {
	Thresholds []float64 `default:"[3250, 7200]" min:"1e-6" doc:"the GPU-seconds of service at which a job drops to the next queue"`
}

const tiresiasDetails = `It needs no estimates. A job without GPUs stays in the first queue. Source: Tiresias-L of Gu
et al. (2019), as dlas-gpu in their simulator. Left out are the promotion of starved jobs, the Gittins index, and any
effect of placement on speed. We demote a job the instant it reaches a threshold, where their simulator notices late.`

// newTiresias returns a [preemptive] that goes by GPUs × time run, wasted time included. A job joins the end of the
// first queue, and the end of the next when its service reaches a threshold. After each turn, a queue's waiting jobs
// move behind its running ones.
func newTiresias(params tiresiasParams, _ *brokers.Env) (brokers.Broker, error) {
	t := &tiresias{thresholds: params.Thresholds}
	for i, threshold := range t.thresholds {
		if i >= mostThresholds || i > 0 && threshold <= t.thresholds[i-1] {
			return nil, errors.New("thresholds must rise, and be at most 1000")
		}
	}
	t.preemptive = newPreemptive(t.rankOf, nil)
	t.levels = &levels{ladder: t}
	return t, nil
}

// A tiresias keeps the whole order in the ranks. Each queue has two bands of them, for the jobs that ran after
// the last turn and for the rest. A band fills from its middle, towards either end.
type tiresias struct {
	*preemptive
	thresholds []float64
	joined     float64 // how often a job has joined a band
	moved      []*job  // in this turn: placed, or dropped to another queue
}

// With these, ranks are exact.
const (
	bandWidth      = 1 << 41
	mostThresholds = 1000
)

func bandOf(j *job) int         { return int(j.rank / bandWidth) }
func inRunningBand(j *job) bool { return bandOf(j)%2 == 0 }

// end returns a rank behind all of a band, or with the side -1 ahead of them.
func (t *tiresias) end(band int, side float64) float64 {
	t.joined++
	return float64(band)*bandWidth + bandWidth/2 + side*t.joined
}

func (t *tiresias) rankOf(j *job) float64 {
	switch {
	case j.turn == nil:
		return t.end(1, +1)
	case j.turn.former == nil && inRunningBand(j): // a mishap has stopped it
		return t.end(bandOf(j)+1, -1)
	}
	return j.rank
}

func (t *tiresias) resume(j *job) {
	if s := &j.turn.slice; s.threshold == 0 {
		t.enter(j, 0)
	}
	t.moved = append(t.moved, j)
}

func (t *tiresias) drop(j *job) {
	queue := bandOf(j)/2 + 1
	t.enter(j, queue)
	j.rank, t.moved = t.end(2*queue+1, +1), append(t.moved, j)
}

// enter begins a job's time in a queue. That has no end in the last, or if the job has no GPUs.
func (t *tiresias) enter(j *job, queue int) {
	s, next := &j.turn.slice, math.Inf(1)
	if queue < len(t.thresholds) {
		next = t.thresholds[queue]
	}
	s.left, s.threshold = (next-s.threshold)/(j.task.Resources().Of(gpu)*float64(j.task.Nodes())), next
}

// Decide implements [brokers.Broker].
func (t *tiresias) Decide(view *brokers.View) error {
	t.moved, t.preempted = t.moved[:0], t.preempted[:0]
	err := t.preemptive.Decide(view)
	slices.SortFunc(t.moved, inOrder)
	for _, j := range t.moved {
		if j.stage == placed && !inRunningBand(j) {
			j.rank = t.end(bandOf(j)-1, +1)
			t.keep(j)
		}
	}
	slices.SortFunc(t.preempted, inOrder)
	for _, j := range slices.Backward(t.preempted) {
		if j.stage != placed && inRunningBand(j) {
			j.rank = t.end(bandOf(j)+1, -1)
		}
	}
	return err
}
