package brokers

import (
	"cmp"
	"iter"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/tags"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/power"
)

// A Host is a host as a broker sees it. It can be kept, compared and used as a
// map key, and always shows the present.
type Host struct {
	h   *state.Host
	run *state.Run
}

func hostOf(run *state.Run, index int) Host { return Host{run.Host(index), run} }

// Index returns the host's place in the platform, from 0.
func (h Host) Index() int { return h.h.Index() }

// Name returns the host's name.
func (h Host) Name() string { return h.h.Name }

// Site returns the name of the host's site.
func (h Host) Site() string { return h.h.Site }

// SiteIndex returns the number of the host's site, from 0.
func (h Host) SiteIndex() int { return h.run.Platform().SiteOf(h.h.Index()) }

// Cores returns how many cores the host has.
func (h Host) Cores() int { return h.h.Cores }

// Speed returns the flop per second of each core, in its fastest P-state.
func (h Host) Speed() float64 { return h.h.Speed }

// BackgroundLoad returns the share of its speed that the host's owner takes over time, or nil.
func (h Host) BackgroundLoad() *power.Series { return h.h.BackgroundLoad }

// Memory returns the host's bytes of memory; +Inf if it has no limit.
func (h Host) Memory() float64 { return orUnlimited(h.h.Memory) }

// HasTag reports whether the host has the tag, or for one such as "p100|t4", any of its parts.
func (h Host) HasTag(tag string) bool { return tags.Meet(h.h.Tags, tag) }

// TimeShared reports whether the host runs all its tasks at once.
func (h Host) TimeShared() bool { return h.h.Sharing == entities.TimeShared }

// Price returns the cost of a busy core-hour; 0 if the host has none. A VM pays for the share of a core
// that it keeps busy on the host that carries it. [Host.Rent] comes on top.
func (h Host) Price() float64 {
	if h.h.Price != nil {
		return *h.h.Price
	} else if h.h.VM == nil {
		return 0
	}
	return h.carriedPrice()
}

func (h Host) carriedPrice() float64 {
	machine := h.run.Host(h.run.Node(h.Index()))
	if machine.Price == nil {
		return 0
	}
	return *machine.Price * min(1, h.h.Speed/machine.PState(machine.RestingPState()).Speed)
}

// TransferPrice returns the cost of 10⁹ bytes that enter or leave the host; 0 if it has none.
// A VM has that of the host that carries it.
func (h Host) TransferPrice() float64 {
	return *cmp.Or(h.run.Host(h.run.Node(h.Index())).TransferPrice, new(0.0))
}

// Load returns the cores that the host's tasks ask for: all that are placed on
// it and have not ended, whether they run or wait.
func (h Host) Load() int { return h.h.Placed().Cores }

// FreeCores returns the cores beyond the [Host.Load], or 0. A host that is down, or
// reserved at present, has none.
func (h Host) FreeCores() int {
	if h.h.Down() || h.h.Reserved().Avoid(h.run.Now(), 0) > h.run.Now() {
		return 0
	}
	return max(0, h.h.Cores-h.h.Placed().Cores)
}

// Up reports whether the host has not failed, is not withheld, and if it is a VM, has been
// placed. A task that is placed on one that is down waits for it.
func (h Host) Up() bool { return !h.h.Down() }

// Reservations yields, in order, the spans not yet over for which the host is set aside. A
// task starts on it only if its estimate keeps it clear of them, and otherwise waits
// without blocking others. One that overruns into a reservation is interrupted.
func (h Host) Reservations() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for _, window := range h.h.Reserved().After(h.run.Now()) {
			if !yield(Span(window)) {
				return
			}
		}
	}
}

// FreeMemory returns the memory that the host's tasks do not ask for, or 0.
func (h Host) FreeMemory() float64 { return max(0, h.Memory()-h.h.Placed().Memory) }

// Resources returns the host's units of each countable resource. The slice must not be changed.
func (h Host) Resources() entities.Resources { return h.h.Resources }

// PlacedResources returns the sums of what the host's tasks or VMs ask for of those, whether they run or wait.
// A share must fit within one unit, so ask [Host.HasRoom] whether a task has room. The slice must not be changed.
func (h Host) PlacedResources() entities.Resources { return h.h.PlacedResources() }

// Amounts are quantities of what every host has: Cores, and bytes of Memory.
type Amounts = resource.Amounts

// Capacity returns the host's cores and memory. Its memory is 0 if that has no limit.
func (h Host) Capacity() Amounts { return Amounts{Cores: h.h.Cores, Memory: h.h.Memory} }

// Placed returns what the host's tasks ask for, whether they run or wait.
func (h Host) Placed() Amounts { return h.h.Placed() }

// HasRoom reports whether the host has so many [Host.FreeCores], and beside its tasks
// all else that a task needs. It does not ask whether the host suits the task.
func (h Host) HasRoom(task Task, cores int) bool {
	capacity := h.Capacity()
	return cores <= h.FreeCores() && resource.Fits(task.Amounts(cores), h.Placed().Capped(capacity), capacity) &&
		h.h.HasUnitsFor(task.Resources())
}

// Backlog returns the estimated core-seconds of the host's tasks. Running ones
// count in full.
func (h Host) Backlog() float64 { return h.h.Backlog() }
