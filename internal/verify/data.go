package verify

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// A datum is an output of a task; index is its number in the job.
type datum struct {
	producer *task
	index    int
}

// A datumName is how rows refer to data. Several may have the same.
type datumName struct {
	producer *task
	name     string
}

// A replica is a datum on a host or in a store.
type replica struct {
	datum
	device *device
}

// deliveries are the transfers that have made each replica, in order. One that is lost may be made again.
type deliveries map[replica][]*delivery

// last returns the latest delivery of a replica, or nil.
func (s deliveries) last(r replica) *delivery {
	if made := s[r]; len(made) > 0 {
		return made[len(made)-1]
	}
	return nil
}

// A delivery is the transfer that makes a replica.
type delivery struct {
	*transfer
	datum  datum
	walker *delivery // the first whose search for the datum's origin came by
}

func (j *job) nameOf(d entities.Dependency) string {
	if name := j.Data()[d.Datum].Name; name != "" {
		return name
	}
	return j.tasks[d.Parent].Name + "->" + j.tasks[d.Child].Name
}

// holdsOutputs reports whether an attempt of the task that a device led is done by a time, and its outputs are still there.
func (a *audit) holdsOutputs(d *device, t *task, time float64) bool {
	return slices.ContainsFunc(t.attempts, func(at *attempt) bool {
		return &at.lead().device == d && at.row.Status == done && a.lasts(d, at.finish, time)
	})
}

// lasting returns the first of some deliveries whose bytes are at their destination at a time, or nil.
func (a *audit) lasting(made []*delivery, time float64) *delivery {
	if i := slices.IndexFunc(made, func(d *delivery) bool { return a.lasts(d.dst, d.Finish, time) }); i >= 0 {
		return made[i]
	}
	return nil
}

// checkData follows each datum from its producer to its readers, by the given transfers.
func (a *audit) checkData(transfers []*transfer) {
	made, inOrder := deliveries{}, []*delivery{}
	slices.SortStableFunc(transfers, func(x, y *transfer) int { return cmp.Compare(x.Finish, y.Finish) })
	named, parts := a.dataByName(), segments{}
	for _, t := range transfers {
		producer := a.taskNamed[taskName{*t.Job, orEmpty(t.Producer)}]
		if found, ok := a.identify(t, producer, named[datumName{producer, t.Transfer.Transfer}], made); ok {
			d := &delivery{transfer: t, datum: found}
			inOrder = append(inOrder, d)
			if !t.isCancelled() && a.completes(d, parts) {
				made[replica{found, t.dst}] = append(made[replica{found, t.dst}], d)
			}
		}
	}
	if len(a.stores) > 0 {
		a.checkThroughStores(inOrder, made)
	} else {
		for _, d := range inOrder {
			a.checkOrigin(d, made, parts)
		}
	}
	a.checkOutputsLeft(inOrder, made)
	a.checkDataWanted(inOrder)
	a.checkRemakes(inOrder)
	for _, at := range a.attempts {
		a.checkInputs(at, made)
	}
}

func (p passage) isFree() bool { return p.latency == 0 && math.IsInf(p.bottleneck, 1) }

func (a *audit) dataByName() map[datumName][]int {
	named := map[datumName][]int{}
	for _, j := range a.jobs {
		seen := make([]bool, len(j.Data()))
		for i := range j.tasks {
			for _, d := range j.Outputs(i) {
				if d.Datum != entities.NoDatum && !seen[d.Datum] {
					key := datumName{&j.tasks[i], j.nameOf(d)}
					named[key], seen[d.Datum] = append(named[key], d.Datum), true
				}
			}
		}
	}
	return named
}

// identify finds which of the data of its name a transfer brings to a host that lacks it, or to a store.
func (a *audit) identify(t *transfer, producer *task, namesakes []int, made deliveries) (found datum, ok bool) {
	if len(namesakes) == 0 {
		a.report(Transfer, "%v moves nothing that a task %q produces", t, orEmpty(t.Producer))
		return found, false
	}
	if t.src == t.dst && t.isFree() {
		a.report(Transfer, "%v has a row, but a move inside that host is free", t)
	}
	if len(namesakes) > 1 { // the one that came last is the least likely to come again
		cameAt := func(index int) float64 {
			if last := made.last(replica{datum{producer, index}, t.dst}); last != nil {
				return last.Finish
			}
			return -1
		}
		namesakes = slices.SortedStableFunc(slices.Values(namesakes), func(x, y int) int { return cmp.Compare(cameAt(x), cameAt(y)) })
	}
	var bytes float64
	for _, index := range namesakes {
		if d := (datum{producer, index}); t.dst.isStore || a.mayComeAgain(made.last(replica{d, t.dst}), t) {
			found, ok = d, true
			if bytes = producer.job.Data()[index].Bytes * a.setup.Noise.OfDatum(producer.job.Job, index); t.carries(bytes/float64(t.parts()), 0) {
				return found, true
			}
		}
	}
	if ok {
		a.report(Transfer, "%v moves %v bytes, but the datum has %v", t, t.Bytes, bytes)
	} else {
		a.report(Transfer, "%v at %v is not the only one to bring that datum there", t, t.Start)
	}
	return found, ok
}

// mayComeAgain reports whether what an earlier delivery brought, if there is one, may be gone when a transfer
// starts. Segments are of no more use once their reader has lost its place.
func (a *audit) mayComeAgain(earlier *delivery, t *transfer) bool {
	return earlier == nil || a.mayBeLostAt(t.dst, earlier.Finish) <= t.Start || earlier.Segment != nil && a.isUpsetWithin(0, t.Start)
}

// checkOrigin follows a datum back to its producer. Looking one step back would
// not do: transfers that take no time could vouch for each other in a ring.
func (a *audit) checkOrigin(first *delivery, made deliveries, parts segments) {
	for d := first; d.walker == nil; {
		d.walker = first
		if a.holdsOutputs(d.src, d.datum.producer, d.Start) {
			return
		}
		earlier := cmp.Or(a.lasting(parts.before(d), d.Start), a.lasting(made[replica{d.datum, d.src}], d.Start))
		if earlier == nil || earlier.walker == first {
			a.report(Transfer, "%v starts at %v, when %v does not have the datum", d.transfer, d.Start, d.src)
			return
		}
		d = earlier
	}
}

func (a *audit) checkInputs(at *attempt, made deliveries) {
	j, lead := at.task.job, at.lead()
	for _, d := range j.Inputs(at.task.index) {
		if d.Datum == entities.NoDatum {
			continue
		}
		producer := &j.tasks[d.Parent]
		var buffer [2]float64
		arrivals := buffer[:0]
		for _, source := range producer.attempts {
			if source.lead() == lead && source.row.Status == done && lead.freeInside && len(a.stores) == 0 {
				arrivals = append(arrivals, source.finish)
			}
		}
		for _, delivered := range made[replica{datum{producer, d.Datum}, &lead.device}] {
			arrivals = append(arrivals, delivered.Finish)
		}
		a.checkArrival(DataArrival, at, arrivals, func() string { return fmt.Sprintf("input %q", j.nameOf(d)) })
	}
}

// checkArrival checks that something which came to an attempt's lead host at some times is there when that starts.
func (a *audit) checkArrival(rule Rule, at *attempt, arrivals []float64, what func() string) {
	switch lead := at.lead(); {
	case slices.ContainsFunc(arrivals, func(arrival float64) bool { return a.lasts(&lead.device, arrival, at.start) }):
	case len(arrivals) == 0:
		a.report(rule, "%v runs on host %q, which its %s never reaches", at, lead.Name, what())
	case slices.Min(arrivals) > at.start:
		a.report(rule, "%v starts at %v, but its %s reaches host %q at %v", at, at.start, what(), lead.Name, slices.Min(arrivals))
	default:
		a.report(rule, "%v starts at %v, but host %q has lost its %s in a failure", at, at.start, lead.Name, what())
	}
}
