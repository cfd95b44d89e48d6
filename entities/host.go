package entities

import (
	"errors"
	"fmt"

	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/power"
)

// Sharing says how a host divides its cores among tasks.
type Sharing uint8

const (
	// DefaultSharing is by space, unless a scenario sets another default.
	DefaultSharing Sharing = iota
	// SpaceShared gives a task its cores to itself; other tasks queue.
	SpaceShared
	// TimeShared runs all tasks at once. When they ask for more cores than there
	// are, all slow down by the same factor.
	TimeShared
)

// Resources are amounts of countable resources, such as GPUs or licences, each named once.
type Resources = resource.Counts

// A Resource is the Name of one, and an Amount: whole units, or for a task a share of one unit, below 1.
type Resource = resource.Count

// A Host is one machine.
type Host struct {
	// What every task reads comes first, to share a line of the cache.
	Cores          int
	Speed          float64 // of each core, in the fastest P-state
	Memory         float64 // 0 is unlimited
	Sharing        Sharing
	CarriesVMs     bool          // set by [Platform.WithVMs], as is VM
	VM             *VM           // whose tasks it runs, or nil
	Rental         *Rental       // if it is a rented VM; it then needs Off, and begins in that
	BackgroundLoad *power.Series // the share of its speed that its owner takes, or nil
	Power          *power.Curve  // in the fastest P-state, or nil

	Name  string
	Site  string // hosts without one share a site
	Tags  []string
	Users []string // who may use it; nil is everybody

	Resources Resources // in whole units
	Cache     float64   // bytes, for copies of shared files; 0 is none, and +Inf unlimited

	// Seconds added to each transfer to, or from, another endpoint.
	SendOverhead, ReceiveOverhead float64

	Price         *float64 // per busy core-hour, or nil
	TransferPrice *float64 // per 10⁹ bytes that enter or leave it, or nil

	// PStates, if there are any, go fastest first. The first then sets Speed and Power.
	PStates    []power.PState
	Scaling    power.Scaling
	Off, Sleep *power.Rest // nil if it has no such state
	Tariff     power.Tariff

	State *power.Series // if not nil, the host has failed while this is 0

	Line int // in the file that describes it, for messages
}

// NumPStates returns how many P-states the host has: at least 1.
func (h *Host) NumPStates() int { return max(1, len(h.PStates)) }

// PState returns one of the host's P-states.
func (h *Host) PState(state int) power.PState {
	if state == 0 {
		return power.PState{Speed: h.Speed, Power: h.Power}
	}
	return h.PStates[state]
}

// FirstPState returns the P-state in which the host begins.
func (h *Host) FirstPState() int { return h.Scaling.First(len(h.PStates)) }

// Stretch returns how many times as long work takes in a P-state as in the fastest.
func (h *Host) Stretch(state int) float64 { return h.Speed / h.PState(state).Speed }

// Slowdown returns how many times as long the owner's load makes work take at a time.
func (h *Host) Slowdown(time float64) float64 {
	if h.BackgroundLoad == nil {
		return 1
	}
	return 1 / (1 - h.BackgroundLoad.At(time))
}

// A Phase is a share of a task's work, done in one P-state. A host with fewer states
// takes its slowest.
type Phase struct {
	PState int
	Share  float64
}

// OneFrequency reports whether the host's cores all have the same P-state. Those of a
// time-shared host do, as its tasks have no cores of their own.
func (h *Host) OneFrequency() bool {
	return h.Cores == 1 || h.Scaling.Domain == power.PerPackage || h.Sharing == TimeShared || h.CarriesVMs
}

// FirstMode returns whether the host begins on.
func (h *Host) FirstMode() power.Mode {
	switch {
	case h.VM != nil || h.Off != nil && h.Off.Initially:
		return power.Off
	case h.Sleep != nil && h.Sleep.Initially:
		return power.Asleep
	default:
		return power.On
	}
}

// Rest returns the figures of [power.Off] or [power.Asleep], or nil.
func (h *Host) Rest(mode power.Mode) *power.Rest {
	switch mode {
	case power.Off:
		return h.Off
	case power.Asleep:
		return h.Sleep
	default:
		return nil
	}
}

func (h *Host) check() error {
	if err := power.CheckPStates(h.PStates); err != nil {
		return err
	} else if len(h.PStates) > 0 {
		h.Speed, h.Power = h.PStates[0].Speed, h.PStates[0].Power
	}
	switch {
	case h.Name == "":
		return errors.New("it needs a name")
	case h.Cores < 1 || h.Cores > maxCoresOfHost:
		return fmt.Errorf("cores must be from 1 to %d, not %d", maxCoresOfHost, h.Cores)
	case !isAmount(h.Speed) || h.Speed == 0:
		return fmt.Errorf("speed must be positive and finite, not %v", h.Speed)
	case !isAmount(h.Memory):
		return notAmount("memory", h.Memory)
	case !(h.Cache >= 0):
		return fmt.Errorf("cache must not be negative, but is %v", h.Cache)
	case !isAmount(h.SendOverhead) || !isAmount(h.ReceiveOverhead):
		return errors.New("its overheads must be finite and not negative")
	case h.Price != nil && !isAmount(*h.Price):
		return notAmount("price", *h.Price)
	case h.TransferPrice != nil && !isAmount(*h.TransferPrice):
		return notAmount("transfer_price", *h.TransferPrice)
	}
	if err := h.Resources.Check(false); err != nil {
		return err
	}
	if h.BackgroundLoad != nil {
		if least, most := h.BackgroundLoad.Range(); least < 0 || most >= 1 {
			return fmt.Errorf("background_load must be at least 0 and below 1, but goes from %v to %v", least, most)
		}
	}
	return h.checkPower()
}

func (h *Host) checkPower() error {
	if initial := h.Scaling.Initial; initial < 0 || initial >= h.NumPStates() {
		return fmt.Errorf("it begins in P-state %d, but has only 0 to %d", initial, h.NumPStates()-1)
	}
	if err := h.Scaling.Check(); err != nil {
		return err
	}
	for _, mode := range []power.Mode{power.Off, power.Asleep} {
		if rest := h.Rest(mode); rest != nil && h.Power == nil && h.Rental == nil && !h.CarriesVMs {
			return fmt.Errorf("it has watts for being %s, so it needs power for being on", mode)
		} else if rest != nil {
			if err := rest.Check(); err != nil {
				return fmt.Errorf("being %s: %w", mode, err)
			}
		}
	}
	if h.Off != nil && h.Sleep != nil && (h.Off.After != nil && h.Sleep.After != nil || h.Off.Initially && h.Sleep.Initially) {
		return errors.New("give after, and initially, for off or for sleep, not both")
	}
	if h.Rental != nil && (h.Off == nil || !h.Off.Initially) {
		return errors.New("a rented host must begin off")
	} else if h.Rental != nil {
		if err := h.Rental.check(); err != nil {
			return err
		}
	}
	if h.Power == nil {
		return nil
	}
	return h.Power.Check()
}

// A Store is a storage node. On a platform that has any, all data go through one.
type Store struct {
	Name     string
	Site     string       // whose hosts keep their copies of shared files in it, unless they have a cache; or empty
	Capacity float64      // bytes; 0 is unlimited
	Power    *power.Curve // busy while any transfer is under way; or nil
	Tariff   power.Tariff
	Column   string // unless it is empty, the runs table has the store's utilization as Column_utilization
	Line     int    // in the file that describes it, for messages
}

// Holds reports whether the store is large enough for the bytes.
func (s *Store) Holds(bytes float64) bool { return resource.Within(bytes, s.Capacity) }

func (s *Store) check() error {
	switch {
	case s.Name == "":
		return errors.New("it needs a name")
	case !isAmount(s.Capacity):
		return notAmount("capacity", s.Capacity)
	case s.Power != nil:
		return s.Power.Check()
	}
	return nil
}
