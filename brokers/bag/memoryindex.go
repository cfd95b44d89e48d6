package bag

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/mintree"
)

// A memoryIndex passes over the hosts on which a broker's own tasks leave no core, or too little memory. Other tasks only leave less.
type memoryIndex struct {
	hosts   []brokers.Host
	samples []brokers.Host // one of each model
	lack    mintree.Tree   // by host: the memory that is left, negated; +Inf if no core is
}

// newMemoryIndex returns an index that must yet be told of each host.
func newMemoryIndex(hosts []brokers.Host) *memoryIndex {
	x, seen := &memoryIndex{hosts: hosts, lack: mintree.New(len(hosts))}, map[brokers.HostModel]bool{}
	for _, host := range hosts {
		if model, isKnown := host.Model(); !isKnown || !seen[model] {
			seen[model], x.samples = true, append(x.samples, host)
		}
	}
	return x
}

// note is told what the broker's tasks take of a host.
func (x *memoryIndex) note(at int, held brokers.Amounts) {
	const rounding = 1 + 1e-9 // more than the host allows itself
	host, lack := x.hosts[at], math.Inf(1)
	if held.Cores < host.Cores() {
		lack = held.Memory - host.Memory()*rounding
	}
	x.lack.Set(at, lack)
}

// firstFor returns the first host on which a task of one host can start now.
func (x *memoryIndex) firstFor(task brokers.Task) (host brokers.Host, found bool) {
	limit := -task.Memory()
	for at := x.lack.Next(0, limit); at >= 0; at = x.lack.Next(at+1, limit) {
		if fitsAlone(task, x.hosts[at]) {
			return x.hosts[at], true
		}
	}
	return host, false
}

// allSuit reports true only if a task of one host can run on every host that is up.
func (x *memoryIndex) allSuit(task brokers.Task) bool {
	_, hasCriteria := task.Criteria()
	return hasCriteria && !slices.ContainsFunc(x.samples, func(host brokers.Host) bool { return math.IsInf(task.EstimateIfUp(host), 1) })
}
