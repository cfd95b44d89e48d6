package batch

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/units"
)

// slurmParams is the parameters of [newSlurm]. Those that are given take the place of slurm.conf's.
type slurmParams struct {
	Priority         string         `choices:"basic,multifactor" doc:"PriorityType; like those below, as in slurm.conf if not given"`
	Backfill         *bool          `doc:"sched/backfill, or else sched/builtin"`
	BackfillInterval *units.Seconds `min:"1" doc:"bf_interval"`
	WeightAge        *float64       `min:"0" doc:"PriorityWeightAge"`
	WeightJobSize    *float64       `min:"0" doc:"PriorityWeightJobSize"`
	WeightFairShare  *float64       `min:"0" doc:"PriorityWeightFairshare"`
	WeightPartition  *float64       `min:"0" doc:"PriorityWeightPartition"`
	WeightQOS        *float64       `key:"weight_qos" min:"0" doc:"PriorityWeightQOS"`

	QOS    []string `key:"qos" doc:"the priority of each QOS, as in [high=100, normal=10]; 0 for others"`
	Shares []string `doc:"the fair shares of accounts and users, as in [physics=3, physics/ann=2]; 1 for others"`
}

func (p slurmParams) over(s entities.Slurm) entities.Slurm {
	if p.Priority != "" {
		s.Multifactor = p.Priority == "multifactor"
	}
	if p.Backfill != nil && *p.Backfill && s.BackfillInterval == 0 {
		s.BackfillInterval = entities.DefaultSlurm().BackfillInterval
	}
	override(&s.Backfill, p.Backfill)
	override(&s.BackfillInterval, (*float64)(p.BackfillInterval))
	override(&s.WeightAge, p.WeightAge)
	override(&s.WeightJobSize, p.WeightJobSize)
	override(&s.WeightFairShare, p.WeightFairShare)
	override(&s.WeightPartition, p.WeightPartition)
	override(&s.WeightQOS, p.WeightQOS)
	s.Backfill = s.Backfill && s.BackfillInterval > 0
	return s
}

func override[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}

const slurmDetails = `Jobs wait in order of partition tier, priority and arrival. The main loop starts them in order,
and a job that must wait closes its partition's nodes to later ones. Backfill reserves whole nodes. Nodes are chosen by
weight, and then as cons_tres does without a topology.

On a platform without a slurm.conf it has Slurm's defaults, and one partition. It heeds these settings:
  - main loop: default_queue_depth and sched_interval.
  - backfill: SchedulerType, bf_interval, bf_resolution, bf_window, bf_max_job_test and bf_max_job_user.
  - priority: PriorityType, PriorityWeightAge, …JobSize, …Fairshare, …Partition and …QOS, PriorityMaxAge,
    PriorityFavorSmall, PriorityDecayHalfLife and PriorityCalcPeriod.
  - partitions: Nodes, Default, MaxTime, DefaultTime, MinNodes, MaxNodes, PriorityTier, PriorityJobFactor and LLN.
  - nodes: Weight and CR_LLN.

Multifactor priority is the task's own priority plus the weighted factors, each from 0 to 1. Age is the wait over
PriorityMaxAge. Size is the mean of the job's shares of all nodes and all CPUs. Fair share is the user's rank by Fair
Tree, with accounts one level below the root and usage starting at 0. A partition or QOS counts its priority over the
highest.

It knows time limits, and no run times or speeds. A job without a walltime is planned with its partition's DefaultTime
or MaxTime, or else a year, and is not killed. A job beyond its partition's limits is rejected, where Slurm has it wait
for ever.

Left out are preemption, topology, Slurm's own delays, and the limits of accounts, users and QOS. A warning names the
settings that it ignores.

Source: slurm.conf(5) of Slurm 22.05. As since 23.11, weights without a PriorityType mean multifactor.`

// newSlurm returns a broker that goes by the platform's [entities.Slurm].
//
// The main loop runs whenever something has happened. It looks at default_queue_depth jobs, and at the rest on the next
// multiple of sched_interval. On the next multiple of bf_interval, [slurm.backfill] follows.
//
// A start takes time linear in the partition's nodes, and so does each job that backfill plans for. So in a queue that
// keeps growing it slows down until that is as long as bf_max_job_test.
func newSlurm(params slurmParams, env *brokers.Env) (brokers.Broker, error) {
	return slurmWith(env.Platform().Slurm(), params)
}

func slurmWith(settings entities.Slurm, params slurmParams) (*slurm, error) {
	s := &slurm{settings: params.over(settings), placed: map[*job]*slurmJob{}}
	s.mainLoop.interval, s.backfilling.interval = s.settings.SchedInterval, s.settings.BackfillInterval
	s.mainLoop.last, s.backfilling.last = -never, -never
	var err error
	s.priorities, err = newPriorities(&s.settings, params)
	return s, err
}

type slurm struct {
	intake
	slurmCluster
	settings   entities.Slurm
	priorities *priorities
	view       *brokers.View

	queue  []*slurmJob
	placed map[*job]*slurmJob

	mainLoop, backfilling timer
	alarm                 float64 // the last that was set
	foreignSince          float64 // when another broker's task began to keep a job waiting; or never
	metForeign            bool    // in this turn

	selection
	plan
	earliestScratch
}

// A slurmJob is one stay of a job in the queue, and then on its nodes.
type slurmJob struct {
	*job
	partition   *slurmPartition
	sites       []*slurmSite // those of its partition; once it has been sifted, with only the nodes that suit it
	sifted      bool
	resources   resource.Counts
	limit       float64
	priority    float64
	fixed       float64 // the part of that which never changes
	association *association
	hasLeft     bool // the queue
	taken       []slurmShare
}

// A timer fires on the next multiple of its interval, once it has been set.
type timer struct {
	interval, last, next float64
	isSet                bool
}

func (t *timer) set(now float64) {
	if !t.isSet {
		t.isSet, t.next = true, max(math.Ceil(now/t.interval)*t.interval, t.last+t.interval)
	}
}

func (t *timer) fires(now float64) bool {
	fires := t.isSet && t.next <= now
	if fires {
		t.isSet, t.last = false, t.next
	}
	return fires
}

func (t *timer) due() float64 {
	if !t.isSet {
		return never
	}
	return t.next
}

// Decide implements [brokers.Broker].
func (s *slurm) Decide(view *brokers.View) error {
	changed := s.catchUp(view)
	if len(s.queue) == 0 {
		s.mainLoop.isSet, s.backfilling.isSet, s.foreignSince = false, false, never
		return nil
	}
	if len(s.queue) > 1 && s.priorities.recalculate(s.now, s.queue) || changed || s.foreignSince < never {
		if s.settings.Backfill {
			s.backfilling.set(s.now)
		}
		if cutShort := s.startInOrder(s.settings.QueueDepth); cutShort {
			s.mainLoop.set(s.now)
		}
	}
	if s.mainLoop.fires(s.now) {
		s.startInOrder(len(s.queue))
	}
	if s.backfilling.fires(s.now) {
		s.backfill()
	}
	s.setAlarm()
	return nil
}

// catchUp begins a turn, and reports whether anything has happened.
func (s *slurm) catchUp(view *brokers.View) (changed bool) {
	s.view, s.now, s.metForeign = view, view.Now(), false
	if s.nodes == nil {
		s.open(view, &s.settings)
		s.priorities.open(&s.slurmCluster)
		s.foreignSince = never
		if leftOut := slices.Concat(s.settings.LeftOut, s.priorities.unknown()); len(leftOut) > 0 {
			view.Warn("of Slurm's settings, these are left out: " + strings.Join(leftOut, ", "))
		}
		if s.priorities.hasIdleSettings() {
			view.Warn("priority is basic, so weights, shares and qos change nothing; they need priority=multifactor")
		}
	} else if view.HostsChanged() {
		s.inspect()
	}
	s.read(view)
	for _, j := range s.left {
		s.priorities.charge(s.now, s.placed[j], -1)
		s.placed[j].vacate()
		delete(s.placed, j)
	}
	if len(s.dropped) > 0 {
		s.queue = slices.DeleteFunc(s.queue, func(j *slurmJob) bool { return j.stage == gone })
	}
	for _, j := range s.ready {
		s.submit(j)
	}
	return len(s.ready)+len(s.left)+len(s.dropped) > 0 || view.HostsChanged()
}

// noLimit is what Slurm plans with for a job that has none.
const noLimit = 365 * 86400

// submit queues a job, unless its partition will never run it.
func (s *slurm) submit(ready *job) {
	p := s.partitionOf(ready.task)
	j := &slurmJob{job: ready, partition: p, sites: p.sites, resources: ready.task.Resources(), limit: ready.task.Walltime()}
	for _, otherwise := range [...]float64{p.DefaultTime, p.MaxTime, noLimit} {
		if j.limit == never && otherwise > 0 {
			j.limit = otherwise
		}
	}
	if why := s.refusal(j); why != "" {
		s.view.DeclineFor(j.task, "a partition that admits them", why)
		return
	}
	s.priorities.admit(s.now, j)
	at, _ := slices.BinarySearchFunc(s.queue, j, byPriority)
	s.queue = slices.Insert(s.queue, at, j)
}

func (s *slurm) refusal(j *slurmJob) string {
	switch p := j.partition; {
	case p.MaxTime > 0 && j.limit > p.MaxTime:
		return fmt.Sprintf("asks for %v, but the MaxTime of partition %q is %v", units.Seconds(j.limit), p.Name, units.Seconds(p.MaxTime))
	case p.MaxNodes > 0 && p.fewestNodes(j) > p.MaxNodes:
		return fmt.Sprintf("needs %d nodes, but the MaxNodes of partition %q is %d", p.fewestNodes(j), p.Name, p.MaxNodes)
	case j.cores/j.unit() < p.MinNodes:
		return fmt.Sprintf("takes fewer nodes than the MinNodes of partition %q, which is %d", p.Name, p.MinNodes)
	case len(p.nodes) < len(s.nodes) && !j.couldRun(brokers.Task.EstimateIfUp, false):
		return fmt.Sprintf("does not fit on the nodes of partition %q", p.Name)
	}
	return ""
}

// startInOrder is the main loop, over so many jobs. It reports whether one further back might have started.
func (s *slurm) startInOrder(depth int) (cutShort bool) {
	s.round++
	tried, open := 0, len(s.partitions)
	for ; tried < min(depth, len(s.queue)) && open > 0; tried++ {
		j := s.queue[tried]
		if j.partition.closedIn == s.round || s.tryToStart(j) {
			continue
		}
		if s.down == 0 || j.couldRun(brokers.Task.Estimate, true) { // one that needs a node that is down holds up no other
			j.partition.close(s.round)
			open--
		}
	}
	cutShort = open > 0 && tried < len(s.queue)
	s.sweep(tried)
	return cutShort
}

// sweep takes the jobs that have started out of the first so many of the queue.
func (s *slurm) sweep(tried int) {
	kept := tried
	for _, j := range slices.Backward(s.queue[:tried]) {
		j.sites, j.sifted = j.partition.sites, false
		if !j.hasLeft {
			kept--
			s.queue[kept] = j
		}
	}
	clear(s.queue[:kept])
	s.queue = s.queue[kept:]
}

func (s *slurm) tryToStart(j *slurmJob) bool {
	shares := s.selectNodes(j, s.now)
	if shares == nil {
		return false
	}
	given := make([]brokers.Share, len(shares))
	for i, share := range shares {
		given[i] = brokers.Share{Host: share.node.host, Cores: share.cores}
	}
	s.view.AssignShares(j.task, given)
	j.stage, j.hasLeft, s.placed[j.job] = placed, true, j
	j.occupyNodes(slices.Clone(shares), resource.EndOf(s.now, j.limit))
	s.priorities.charge(s.now, j, +1)
	return true
}

// setAlarm asks for the next turn that no event would bring. Another broker's task ends without one, so it looks ever more rarely.
func (s *slurm) setAlarm() {
	next := min(s.mainLoop.due(), s.backfilling.due())
	if len(s.queue) > 1 && len(s.placed) > 0 {
		next = min(next, s.priorities.nextPeriod)
	}
	s.foreignSince = min(s.foreignSince, s.now)
	if s.metForeign {
		next = min(next, s.now+max(1, (s.now-s.foreignSince)/8))
	} else {
		s.foreignSince = never
	}
	if next = max(next, resource.EndOf(s.now, 0)); next < never && next != s.alarm && len(s.queue) > 0 {
		s.alarm = next
		s.view.WakeAt(next)
	}
}
