package verify

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/gridloom/gridloom/entities"
)

// A storedDatum is a datum's stay in a store, from a write on. The rows do not say when
// its readers were placed, so they leave open when it ends.
type storedDatum struct {
	*delivery
	reads doubt // when the first and the last of them finish
	until doubt
}

// checkThroughStores checks that each datum is written and then read, and finds how
// long it takes room.
func (a *audit) checkThroughStores(inOrder []*delivery, made deliveries) {
	slices.SortStableFunc(inOrder, func(x, y *delivery) int { return cmp.Compare(x.Start, y.Start) })
	stored := map[datum][]*storedDatum{}
	var all []*storedDatum
	for _, d := range inOrder {
		if d.src.isStore == d.dst.isStore {
			a.report(Storage, "%v is neither a write nor a read, but all data go through a store", d.transfer)
		} else if d.dst.isStore {
			l := &storedDatum{d, doubt{math.Inf(1), 0}, doubt{d.Start, d.Finish}}
			a.checkWritten(d)
			if d.isCancelled() {
				l.until.least = d.Finish
			} else {
				stored[d.datum], all = append(stored[d.datum], l), append(all, l)
			}
			a.storeAt(d.dst).stored = append(a.storeAt(d.dst).stored, l)
		}
	}
	for _, d := range inOrder {
		if d.src.isStore && !d.dst.isStore {
			a.checkRead(d, stored[d.datum])
		}
	}
	for _, l := range all {
		if writes := stored[l.datum]; writes[0] == l {
			a.checkWrites(writes)
		}
	}
	for t := range a.allTasks {
		for _, input := range t.job.Inputs(t.index) {
			if input.Datum == entities.NoDatum {
				continue
			}
			writes := stored[datum{&t.job.tasks[input.Parent], input.Datum}]
			for _, l := range writes {
				served := a.whenServed(t, writes[0], made)
				l.until = doubt{max(l.until.least, served.least), max(l.until.most, l.reads.most, served.most)}
			}
		}
	}
}

// checkRead finds the write that a read is of: the last before it, or one of that very instant.
func (a *audit) checkRead(read *delivery, writes []*storedDatum) {
	first := max(0, sort.Search(len(writes), func(i int) bool { return writes[i].Start >= read.Start })-1)
	isFound := false
	for _, l := range writes[first:] {
		if l.Start > read.Start {
			break
		} else if l.dst == read.src && l.Finish <= read.Start {
			l.reads, isFound = doubt{min(l.reads.least, read.Finish), max(l.reads.most, read.Finish)}, true
		}
	}
	if !isFound {
		a.report(Storage, "%v starts at %v, when %v does not have the datum", read.transfer, read.Start, read.src)
	}
}

// checkWritten checks that a write comes from where its datum was first done, or after a failure from any host that produced it.
func (a *audit) checkWritten(d *delivery) {
	producer := d.datum.producer
	isFirst := producer.isFirstDone(func(at *attempt) bool { return &at.lead().device == d.src })
	if !a.holdsOutputs(d.src, producer, d.Start) || !isFirst && !a.mayBeCutOff(&producer.settled.lead().device, producer.settled.finish, d.Start) {
		a.report(Storage, "%v starts at %v, but %v is not first done there by then, or has lost its outputs", d.transfer, d.Start, producer)
	}
}

// checkWrites allows a further write only where a reader can have had the datum, and lost its place.
func (a *audit) checkWrites(writes []*storedDatum) {
	for i, l := range writes {
		if i > 0 && (!a.isUpsetWithin(0, l.Start) || writes[0].reads.least > l.Start || writes[i-1].Finish > l.Start) {
			a.report(Storage, "%v at %v writes again what no reader has lost since it was written to %v", l.transfer, l.Start, writes[i-1].dst)
		}
	}
}

// whenServed returns when a reader no longer needed the datum of a first write to be in a store.
func (a *audit) whenServed(reader *task, l *storedDatum, made deliveries) doubt {
	served := doubt{math.Inf(1), 0}
	for _, at := range reader.attempts {
		if reads := made[replica{l.datum, &at.lead().device}]; reads != nil {
			served.least = min(served.least, reads[0].Finish)
		}
		served.most = max(served.most, at.start)
	}
	if a.isUpsetWithin(0, a.end) { // it may have had the datum at a place that it lost
		served.least = min(served.least, l.reads.least)
	}
	served.least = min(served.least, served.most)
	if reader.unstarted != nil {
		served.most = a.end
	}
	return served
}
