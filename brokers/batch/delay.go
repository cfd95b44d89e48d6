package batch

import (
	"cmp"
	"errors"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/units"
)

// delayParams is the parameters of [newDelayScheduling].
type delayParams struct {
	Delay units.Seconds `default:"5s" doc:"the longest that a task lets other hosts stand idle, as it waits for one near its data"`
}

const delaySchedulingDetails = `Distance is the estimated time to fetch the task's files and inputs. After its delay, a
task takes the nearest host with room. Source: Zaharia et al., "Delay Scheduling", EuroSys 2010. They know only host
and rack locality, count the delay for each job, and serve jobs in a fair order.`

// newDelayScheduling returns a broker under which a host with room starts, in order, the ready tasks to whose data no
// host is nearer. Once a core is left idle, the tasks that wait begin their delay. A task that is as near to all hosts
// has no delay, and none waits longer than the nearest hosts would save it against the next.
//
// Inputs count as they would share the host's link. A task with e inputs takes O((e + 1) m) on m hosts.
func newDelayScheduling(params delayParams, _ *brokers.Env) (brokers.Broker, error) {
	if !(params.Delay >= 0) {
		return nil, errors.New("delay must not be negative")
	}
	d := &delayScheduling{queue: queue{rule: allPass}, delay: float64(params.Delay), near: map[*node][]*preference{}, preferences: map[*job]*preference{}}
	d.leads, d.onStarted = d.nearestFirst, d.drop
	return d, nil
}

// delayScheduling has in its queue the jobs that would take any host.
type delayScheduling struct {
	queue
	delay       float64
	preferences map[*job]*preference
	near        map[*node][]*preference // in order; some are over
	fresh       []*preference           // their delays have not begun; some are over
	delayed     pq.Queue[*preference]   // by the ends of their delays
	toServe     nodesToServe

	inputs []brokers.Datum // scratch
	ranked []nodeDistance  // scratch
}

// A preference is the wait of a job for the nodes that are nearest to its data.
type preference struct {
	*job  // nil once it is over
	delay float64
	ends  pq.Handle
}

func (w *preference) isOver() bool { return w.job == nil }

// nodeDistance is a node, with the seconds that a job's data take to reach it.
type nodeDistance struct {
	node    *node
	seconds float64
}

// Decide implements [brokers.Broker].
func (d *delayScheduling) Decide(view *brokers.View) error {
	d.catchUp(view)
	for _, j := range d.dropped {
		d.drop(j)
	}
	if len(d.ready)+len(d.lines)+len(d.preferences) == 0 {
		return nil
	}
	d.inspect()
	for _, j := range d.ready {
		d.admit(j)
		d.enlist(j)
	}
	d.toServe.serve(&d.cluster, d.startNear)
	if slices.ContainsFunc(d.pools, func(p *pool) bool { return p.free() > 0 }) {
		for _, w := range d.fresh {
			if !w.isOver() {
				d.delayed.Push(pq.Item[*preference]{Key: d.now + w.delay, Tie: w.serial, Value: w, Handle: &w.ends})
			}
		}
		d.fresh = d.fresh[:0]
	}
	for d.delayed.Len() > 0 && d.delayed.First().Key <= d.now {
		d.add(d.delayed.Pop().Value.job)
	}
	d.backfill(nil)
	if d.delayed.Len() > 0 {
		d.nextLook = min(d.nextLook, d.delayed.First().Key)
	}
	d.wake(d.nextLook)
	return nil
}

// enlist has a job wait for its nearest nodes, or in the queue if all are as near.
func (d *delayScheduling) enlist(j *job) {
	d.ranked = d.ranked[:0]
	d.readInputs(j)
	if j.named == nil && (len(d.inputs) > 0 || d.stagesIn(j)) {
		for i := range d.nodes {
			d.consider(j, &d.nodes[i])
		}
	}
	nearest, next := never, never
	for _, r := range d.ranked {
		nearest = min(nearest, r.seconds)
	}
	alike := true
	for _, r := range d.ranked {
		if r.seconds > nearest {
			next, alike = min(next, r.seconds), false
		}
	}
	if alike {
		d.add(j)
		return
	}
	w := &preference{job: j, delay: min(d.delay, next-nearest)}
	d.preferences[j], d.fresh = w, appendPreference(d.fresh, w)
	for _, r := range d.ranked {
		if r.seconds == nearest {
			d.near[r.node] = appendPreference(d.near[r.node], w)
			d.toServe.add(r.node)
		}
	}
}

// stagesIn reports whether the job's files take time to reach some node.
func (d *delayScheduling) stagesIn(j *job) bool {
	for i := range d.nodes {
		if in, _ := j.task.StagingTimes(d.nodes[i].host); in > 0 {
			return true
		}
	}
	return false
}

// appendPreference drops the preferences that are over whenever the slice is full.
func appendPreference(preferences []*preference, w *preference) []*preference {
	if len(preferences) == cap(preferences) {
		preferences = slices.DeleteFunc(preferences, (*preference).isOver)
		preferences = slices.Grow(preferences, len(preferences))
	}
	return append(preferences, w)
}

func (d *delayScheduling) readInputs(j *job) {
	d.inputs = slices.AppendSeq(d.inputs[:0], j.task.Inputs())
}

// consider adds a node to those that are ranked, if it can run the job whose inputs have been read.
func (d *delayScheduling) consider(j *job, n *node) {
	if !n.up || !j.task.CanRun(n.host) {
		return
	}
	seconds, _ := j.task.StagingTimes(n.host)
	for _, datum := range d.inputs {
		if from, ran := datum.Producer().Host(); ran && !datum.IsOn(n.host) {
			seconds += d.view.TransferTime(from, n.host, datum.Bytes())
		}
	}
	d.ranked = append(d.ranked, nodeDistance{n, brokers.Rounded(seconds)})
}

// startNear reports whether a job still waits for the node.
func (d *delayScheduling) startNear(n *node) bool {
	preferences := d.near[n]
	for ; len(preferences) > 0; preferences = preferences[1:] {
		j := preferences[0].job
		if j == nil {
			continue
		} else if !d.startOn(j, n) {
			break
		}
		d.drop(j)
		if j.link.line != nil {
			d.remove(j)
		}
	}
	d.near[n] = preferences
	return len(preferences) > 0
}

// nearestFirst returns the nodes with a free core, by where the job's data are now; or nil if that makes no difference.
func (d *delayScheduling) nearestFirst(j *job, _ booking) (leads []*node) {
	d.readInputs(j)
	d.ranked = d.ranked[:0]
	for _, p := range d.pools {
		for n := range p.vacant() {
			d.consider(j, n)
		}
	}
	if !slices.ContainsFunc(d.ranked, func(r nodeDistance) bool { return r.seconds != d.ranked[0].seconds }) {
		return nil
	}
	slices.SortStableFunc(d.ranked, func(a, b nodeDistance) int {
		return cmp.Or(cmp.Compare(a.seconds, b.seconds), cmp.Compare(b.node.pool.speed, a.node.pool.speed))
	})
	for _, r := range d.ranked {
		leads = append(leads, r.node)
	}
	return leads
}

// drop ends a job's preference, if it has one.
func (d *delayScheduling) drop(j *job) {
	if w := d.preferences[j]; w != nil {
		if w.ends.Queued() {
			d.delayed.Remove(&w.ends)
		}
		w.job = nil
		delete(d.preferences, j)
	}
}
