package verify

import (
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

// writtenAt returns when a copy of the producer led by the host was first done, or +Inf.
func (r replica) writtenAt() float64 {
	for _, at := range r.producer.attempts {
		if &at.lead().device == r.device && at.row.Status == done {
			return at.finish
		}
	}
	return math.Inf(1)
}

// checkData follows each datum from its producer to its readers, by the given transfers.
func (a *audit) checkData(transfers []*transfer) {
	deliveries, inOrder := map[replica]*delivery{}, []*delivery{}
	named, parts := a.dataByName(), segments{}
	for _, t := range transfers {
		producer := a.taskNamed[taskName{*t.Job, orEmpty(t.Producer)}]
		if d, ok := a.identify(t, producer, named[datumName{producer, t.Transfer.Transfer}], deliveries); ok {
			inOrder = append(inOrder, &delivery{transfer: t, datum: d})
			if whole, isNew := parts.add(inOrder[len(inOrder)-1]); !isNew {
				a.report(Transfer, "%v at %v is not the only one to bring segment %d there", t, t.Start, *t.Segment)
			} else if whole != nil {
				deliveries[replica{d, t.dst}] = whole
			}
		}
	}
	if len(a.stores) > 0 {
		a.checkThroughStores(inOrder, deliveries)
	} else {
		for _, d := range inOrder {
			a.checkOrigin(d, deliveries, parts)
		}
	}
	a.checkOutputsLeft(inOrder, deliveries)
	for _, at := range a.attempts {
		a.checkInputs(at, deliveries)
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

// identify finds which of the data of its name a transfer brings to a new host, or to a store.
func (a *audit) identify(t *transfer, producer *task, namesakes []int, deliveries map[replica]*delivery) (found datum, ok bool) {
	if len(namesakes) == 0 {
		a.report(Transfer, "%v moves nothing that a task %q produces", t, orEmpty(t.Producer))
		return found, false
	}
	if t.src == t.dst && t.isFree() {
		a.report(Transfer, "%v has a row, but a move inside that host is free", t)
	}
	var bytes float64
	if t.dst.isStore { // one that has been written comes last, but may be written again
		isNew := func(index int) bool { return deliveries[replica{datum{producer, index}, t.dst}] == nil }
		if i := slices.IndexFunc(namesakes, isNew); i > 0 {
			namesakes = slices.Concat(namesakes[i:], namesakes[:i])
		}
	}
	for _, index := range namesakes {
		if d := (datum{producer, index}); t.dst.isStore || deliveries[replica{d, t.dst}] == nil {
			found, ok = d, true
			if bytes = producer.job.Data()[index].Bytes * a.setup.Noise.OfDatum(producer.job.Job, index); !differs(t.Bytes*float64(t.parts()), bytes, 0) {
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

// checkOrigin follows a datum back to its producer. Looking one step back would
// not do: transfers that take no time could vouch for each other in a ring.
func (a *audit) checkOrigin(first *delivery, deliveries map[replica]*delivery, parts segments) {
	for d := first; d.walker == nil; {
		d.walker = first
		source := replica{d.datum, d.src}
		if source.writtenAt() <= d.Start {
			return
		}
		earlier := parts.before(d)
		if earlier == nil || earlier.Finish > d.Start {
			earlier = deliveries[source]
		}
		if earlier == nil || earlier.Finish > d.Start || earlier.walker == first {
			a.report(Transfer, "%v starts at %v, when %v does not have the datum", d.transfer, d.Start, d.src)
			return
		}
		d = earlier
	}
}

func (a *audit) checkInputs(at *attempt, deliveries map[replica]*delivery) {
	j := at.task.job
	for _, d := range j.Inputs(at.task.index) {
		if d.Datum == entities.NoDatum {
			continue
		}
		wanted, arrival := replica{datum{&j.tasks[d.Parent], d.Datum}, &at.lead().device}, math.Inf(1)
		if at.lead().freeInside && len(a.stores) == 0 {
			arrival = wanted.writtenAt()
		}
		if delivered := deliveries[wanted]; delivered != nil {
			arrival = min(arrival, delivered.Finish)
		}
		if math.IsInf(arrival, 1) {
			a.report(DataArrival, "%v runs on host %q, which its input %q never reaches", at, at.lead().Name, j.nameOf(d))
		} else if arrival > at.start {
			a.report(DataArrival, "%v starts at %v, but its input %q reaches host %q at %v", at, at.start, j.nameOf(d), at.lead().Name, arrival)
		}
	}
}
