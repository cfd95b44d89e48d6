package batch

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/pq"
)

// An intake turns a view's news into jobs that have become ready, and jobs that have left
// their hosts. It avoids View.Ready, which lists the whole queue.
type intake struct {
	ready, left []*job // in this turn; the former in order

	dropped     []*job // in this turn: they have ended in the queue
	interrupted []*job // scratch

	jobs     map[brokers.Task]*job
	arrivals int
	blocked  int
	submits  pq.Queue[*job]
	// Some parent may be another broker's, so that its end would be no news here.
	outsiders bool
}

func (in *intake) read(view *brokers.View) {
	in.ready, in.left, in.dropped = in.ready[:0], in.left[:0], in.dropped[:0]
	if in.jobs == nil {
		in.jobs = map[brokers.Task]*job{}
	}
	in.interrupted = in.interrupted[:0]
	for task := range view.Interrupted() {
		switch j := in.jobs[task]; {
		case j == nil:
		case j.stage == placed:
			j.stage, in.left, in.interrupted = gone, append(in.left, j), append(in.interrupted, j)
		case j.stage == gone: // the broker has preempted it
			in.interrupted = append(in.interrupted, j)
		default: // an input is lost, and it arrives as a new job
			in.end(task)
		}
	}
	for task := range view.Ended() {
		in.end(task)
	}
	in.arrive(view)
	for _, j := range in.interrupted {
		if j.stage == gone { // to the broker above
			delete(in.jobs, j.task)
			in.outsiders = true
		}
	}
	for in.submits.Len() > 0 && in.submits.First().Key <= view.Now() {
		in.unblock(in.submits.Pop().Value)
	}
	if in.outsiders && in.blocked > 0 {
		for task := range view.Ready() {
			in.unblock(in.jobs[task])
		}
	}
	slices.SortFunc(in.ready, inOrder)
}

func (in *intake) end(task brokers.Task) {
	j := in.jobs[task]
	if j == nil {
		return
	}
	delete(in.jobs, task)
	switch j.stage {
	case placed:
		in.left = append(in.left, j)
	case queued:
		in.dropped = append(in.dropped, j)
	case blocked:
		in.blocked--
	}
	j.stage = gone
	if in.blocked > 0 {
		for child := range task.Children() {
			in.unblock(in.jobs[child])
		}
	}
}

func (in *intake) arrive(view *brokers.View) {
	var early []*job
	for task := range view.Arrived() {
		j := in.jobs[task]
		if j == nil {
			j = in.newJob(task)
		}
		j.stage, j.named = blocked, slices.Collect(task.NamedHosts())
		in.blocked++
		in.unblock(j)
		if j.stage == blocked {
			early = append(early, j)
		}
	}
	for _, j := range early {
		if submit := j.task.Submit(); submit > view.Now() {
			in.submits.Push(pq.Item[*job]{Key: submit, Tie: j.serial, Value: j})
		}
		for parent := range j.task.Parents() {
			in.outsiders = in.outsiders || in.jobs[parent] == nil && !parent.State().Ended()
		}
	}
}

func (in *intake) newJob(task brokers.Task) *job {
	in.arrivals++
	j := &job{task: task, shape: shapeOf(task), stagesOut: task.StagesOut(), serial: in.arrivals}
	in.jobs[task] = j
	return j
}

// unblock queues a job, which may be nil, if it has just become ready.
func (in *intake) unblock(j *job) {
	if j == nil || j.stage != blocked || j.task.State() != entities.Ready {
		return
	}
	j.stage, j.readyAt = queued, j.task.Submit()
	for parent := range j.task.Parents() {
		j.readyAt = max(j.readyAt, parent.Finish())
	}
	in.blocked--
	in.ready = append(in.ready, j)
}
