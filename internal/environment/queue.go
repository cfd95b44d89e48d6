package environment

import (
	"math"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/batch"
	"github.com/gridloom/gridloom/entities"
)

type queueOptions struct {
	Slots     int    `default:"32" min:"2" max:"4096" doc:"how many waiting jobs are shown"`
	Show      string `default:"both" choices:"both,oldest,shortest" doc:"which, if more wait; both gives half of the slots to each"`
	Hold      bool   `doc:"a picked job stays first until it starts, even if a better one comes"`
	Backfill  bool   `doc:"if the picked job must wait, the next picks are among those that start without delaying it"`
	Objective string `default:"mean_bounded_slowdown" choices:"mean_bounded_slowdown,mean_wait,mean_turnaround" doc:"the figure of the run that the rewards add up to, negated"`
}

// The columns of a job's row. The last three are the same in all rows that have a job.
const (
	queueWait        = iota // so far, by logTime
	queueEstimate           // by logTime
	queueCores              // its share of all cores
	queueOthers             // its greatest share of all memory, or of a countable resource
	queueFits               // 1 if it would start now
	queueFree               // the share of the cores that are free
	queueLength             // n / (n + slots), if n jobs wait
	queueBackfilling        // 1 if a picked job waits, and these may pass it
	queueColumns
)

// A queue has the agent pick the next job of a [batch.Picker]. The observation has a row for each slot, with the oldest job first,
// and zeros where there is no job. An action is a slot.
//
// No action waits. To keep cores free, the agent picks a job that does not fit, as fcfs and sjf do. Every job fits a platform
// that is idle, so no policy can stall a run.
type queue struct {
	options  queueOptions
	platform *entities.Platform
	picker   batch.Picker
	choices  []*batch.Choice

	cores, memory float64 // of all hosts
}

func newQueue(options queueOptions, env *brokers.Env) (Environment, error) {
	shortest := map[string]int{"both": options.Slots / 2, "shortest": options.Slots}[options.Show]
	return &queue{
		options: options, platform: env.Platform(),
		picker: batch.Picker{Hold: options.Hold, Backfill: options.Backfill, Oldest: options.Slots - shortest, Shortest: shortest},
	}, nil
}

func (q *queue) Spaces() Spaces {
	return Spaces{Fields: []Field{{Name: "jobs", Shape: []int{q.options.Slots, queueColumns}, High: 1}}, Actions: q.options.Slots}
}

func (q *queue) Look(view *brokers.View) {
	if q.cores == 0 {
		for host := range view.Hosts() {
			q.cores, q.memory = q.cores+float64(host.Cores()), q.memory+host.Memory()
		}
	}
	q.picker.Look(view)
}

func (q *queue) Asks(*brokers.View) bool {
	q.choices = q.picker.Choices()
	return len(q.choices) > 0
}

func (q *queue) Observe(view *brokers.View, observation []float32, mask []bool) {
	now, waiting := view.Now(), q.picker.Waiting()
	free, length := partOf(float64(q.picker.FreeCores()), q.cores), saturated(float64(waiting), float64(q.options.Slots))
	backfilling := indicator(q.picker.IsBackfilling())
	for slot, job := range q.choices {
		row := observation[slot*queueColumns:][:queueColumns]
		row[queueWait], row[queueEstimate] = logTime(now-job.Since), logTime(job.Estimate)
		row[queueCores], row[queueFits], mask[slot] = partOf(float64(job.Cores), q.cores), indicator(job.Fits), true
		row[queueFree], row[queueLength], row[queueBackfilling] = free, length, backfilling
		if !job.OnlyCores {
			row[queueOthers] = q.otherShare(job.Task)
		}
	}
}

// logTime is log₁₀(1 + seconds) / 7, and at most 1, which it reaches at 116 days.
func logTime(seconds float64) float32 {
	if seconds >= 1e7-1 {
		return 1
	}
	return float32(math.Log(1+seconds) * (1 / (7 * math.Ln10)))
}

// otherShare returns the greatest share of the memory or of a countable resource that a job takes. A spread job counts as on
// one host, since it may fit there.
func (q *queue) otherShare(task brokers.Task) float32 {
	share := task.Memory() / q.memory
	for _, asked := range task.Resources() {
		share = max(share, asked.Amount/q.platform.Resources().Of(asked.Name))
	}
	return partOf(share*float64(task.Nodes()), 1)
}

func (q *queue) Act(_ *brokers.View, action int) {
	if action < 0 || action >= len(q.choices) {
		action = 0
	}
	q.picker.Pick(action)
}

// CountsOnlyCores says that the environment cannot tell equal hosts from one that has all their cores.
func (q *queue) CountsOnlyCores() {}

func (q *queue) Judge() Judge { return newWaitJudge(q.options.Objective, q.platform) }
