package compute

import (
	"math/bits"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/power"
)

// host is the state of one host's cores and memory. It has all that
// plain work needs to know of its description.
type host struct {
	*entities.Host
	index, firstCore int
	cores            int
	demand, capacity resource.Amounts // what runs asks for more cores than there are only if it is time-shared
	cpu              *processor       // nil if its speed never changes
	vms              *hypervisor      // if it carries VMs
	tenant           *Tenant          // if it is a VM that runs
	shared           *timeSharing     // nil if space-shared
	bill             *coreBill        // nil if its cores are free
	mode             power.Mode
	used, powered    bool
	pollers          int32 // ranks that keep its cores spinning

	taken      coreSet   // if space-shared
	firstTaken [1]uint64 // spares most hosts an allocation
}

// pace returns the share of its full speed that each execution gets.
func (h *host) pace() float64 {
	if h.demand.Cores <= h.cores {
		return 1
	}
	return float64(h.cores) / float64(h.demand.Cores)
}

// A coreSet has a bit for each core. It grows as higher cores are used.
type coreSet []uint64

func (s coreSet) has(core int) bool { return core/64 < len(s) && s[core/64]&(1<<(core%64)) != 0 }
func (s coreSet) remove(core int)   { s[core/64] &^= 1 << (core % 64) }

func (s *coreSet) add(core int) {
	for core/64 >= len(*s) {
		*s = append(*s, 0)
	}
	(*s)[core/64] |= 1 << (core % 64)
}

// nextAbsent returns the lowest core not in the set, given that those below from are.
func (s coreSet) nextAbsent(from int) int {
	for word := from / 64; word < len(s); word++ {
		if s[word] != ^uint64(0) {
			return 64*word + bits.TrailingZeros64(^s[word])
		}
	}
	return 64 * len(s)
}
