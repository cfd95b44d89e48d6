package brokers

import (
	"errors"
	"iter"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/internal/state"
)

// A File is one of the workload's shared files as a broker sees it. It can be kept, compared and used as a map key, and always shows the present.
type File struct {
	run   *state.Run
	index int
}

// Files yields them all, as listed.
func (v *View) Files() iter.Seq[File] {
	return func(yield func(File) bool) {
		for i := range v.run().Files() {
			if !yield(File{v.run(), i}) {
				return
			}
		}
	}
}

// Reads yields the shared files that the task reads. They count in [Task.StagingTimes] and [Task.StagingCost], and in the estimates of planners.
func (t Task) Reads() iter.Seq[File] {
	return func(yield func(File) bool) {
		for _, i := range t.live().Reads() {
			if !yield(File{t.run(), int(i)}) {
				return
			}
		}
	}
}

// Name returns the file's name.
func (f File) Name() string { return f.run.Files()[f.index].Name }

// Bytes returns its size.
func (f File) Bytes() float64 { return f.run.Files()[f.index].Bytes }

// Hosts yields those that have a whole copy for others to read, up or not. A rented host keeps its copies to itself.
func (f File) Hosts() iter.Seq[Host] {
	return func(yield func(Host) bool) {
		for _, endpoint := range f.run.Catalog().Holders(f.index) {
			if endpoint < f.run.NumHosts() && !yield(hostOf(f.run, endpoint)) {
				return
			}
		}
	}
}

// Stores yields those that have a whole copy.
func (f File) Stores() iter.Seq[Store] {
	return func(yield func(Store) bool) {
		for _, endpoint := range f.run.Catalog().Holders(f.index) {
			if i := endpoint - f.run.NumHosts(); i >= 0 && !yield(Store{&f.run.Platform().Stores()[i], i}) {
				return
			}
		}
	}
}

// IsAt reports whether a read on the host would be a hit: the file is whole there, or in the store of its site.
func (f File) IsAt(host Host) bool { return f.run.Catalog().Has(f.index, host.Index()) }

// AccessTime estimates how long the file would take to reach a host from now, with the network to itself. It is 0 if the file
// is there, what is left of a transfer that is under way, and +Inf if no copy has a route.
func (f File) AccessTime(host Host) float64 {
	return f.run.Catalog().AccessTime(f.index, host.Index())
}

// AccessCost returns the sum of [File.AccessTime] over the files that the task reads.
func (t Task) AccessCost(host Host) (seconds float64) {
	for _, i := range t.live().Reads() {
		seconds += File{t.run(), int(i)}.AccessTime(host)
	}
	return seconds
}

// Caches reports whether copies for the host have a place to stay: its own cache, or the store of its site. A VM has that of its host.
func (h Host) Caches() bool { return h.run.Catalog().Caches(h.Index()) }

// Replicate has a file copied to that place ahead of time, in the background, whatever the run's replication policy. Nothing happens if the host has the file or no
// such place, if that is down, out of reach or cannot make room, if it is rented and not leased, or before the first submit.
func (v *View) Replicate(file File, host Host) {
	if accepts(v, file) && accepts(v, host) {
		v.decide(&decisions.Decision{Kind: decisions.Replicate, File: file.index, Host: host.Index()})
	}
}

func (f File) check(run *state.Run) error {
	if f.run != run {
		return errors.New("it used a file that is not of this run; take files from the view")
	}
	return nil
}
