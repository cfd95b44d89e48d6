package bag

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/bitset"
)

const olbDetails = `Opportunistic load balancing, after Braun et al. (see min-min). It uses no estimate. A task that
finds no room keeps later tasks off the hosts that it could use, so a wide task does not starve.`

// olb keeps the ready tasks in one queue. The zero value is ready for use.
//
// For m hosts a task that it places or passes over takes O(m) time at worst, but hosts that it has filled itself cost
// next to nothing, whether it is their cores or their memory that has run out.
type olb struct {
	hosts []brokers.Host       // the broker's
	open  []brokers.Host       // with a free core that no waiting task has a claim to
	own   map[brokers.Task]int // the tasks of one host that it has placed, each with the host's place
	held  []brokers.Amounts    // by host: what those take
	roomy bitset.Set           // the hosts on which they leave a core; no other need be looked at
	seen  int                  // how many hosts this turn has looked at

	memory  *memoryIndex // nil until a task asks for memory
	waiting needLines
}

// Decide implements [brokers.Broker].
func (o *olb) Decide(view *brokers.View) error {
	if o.hosts == nil {
		view.IgnoreWalltimes()
		o.hosts = slices.Collect(view.Hosts())
		o.own, o.held, o.roomy = map[brokers.Task]int{}, make([]brokers.Amounts, len(o.hosts)), bitset.New(len(o.hosts))
		for at := range o.hosts {
			o.roomy.Put(at, true)
		}
	}
	for task := range view.Interrupted() {
		o.forget(task)
	}
	for task := range view.Ended() {
		o.forget(task)
	}
	o.open, o.seen = o.open[:0], 0
	o.waiting.read(view)
	o.waiting.serve(func(task brokers.Task, line *needLine) bool {
		if o.memory == nil && task.Memory() > 0 {
			o.memory = newMemoryIndex(o.hosts)
			for at := range o.hosts {
				o.note(at)
			}
		}
		if o.memory != nil && o.seen == 0 && !task.MultiHost() { // no host has been claimed
			if host, found := o.memory.firstFor(task); found {
				o.remember(task, host)
				view.Assign(task, host)
				return true
			} else if o.memory.allSuit(task) {
				return false // it claims them all
			}
		}
		o.lookFor(task)
		if len(o.open) == 0 {
			return false
		}
		if task.MultiHost() {
			o.placeWide(view, task)
		} else if !o.place(view, task) {
			line.isUnmet = !o.anyMeets(task.Needs())
		}
		return true
	})
	return nil
}

func (o *olb) remember(task brokers.Task, host brokers.Host) {
	at := min(host.Index(), len(o.hosts)-1) // unless the broker has only some of the hosts
	if o.hosts[at] != host {
		at, _ = slices.BinarySearchFunc(o.hosts, host, func(a, b brokers.Host) int { return a.Index() - b.Index() })
	}
	o.own[task] = at
	o.held[at].Add(task.Amounts(task.Cores()), +1)
	o.note(at)
}

func (o *olb) forget(task brokers.Task) {
	if at, isOwn := o.own[task]; isOwn {
		delete(o.own, task)
		o.held[at].Add(task.Amounts(task.Cores()), -1)
		o.note(at)
	}
}

func (o *olb) note(at int) {
	o.roomy.Put(at, o.held[at].Cores < o.hosts[at].Cores())
	if o.memory != nil {
		o.memory.note(at, o.held[at])
	}
}

// anyMeets is for a task that must wait, and so has had all hosts looked at. From then on
// the open ones only get fewer, so if none has its tags, no task with the same needs finds or claims one.
func (o *olb) anyMeets(needs []string) bool {
	return slices.ContainsFunc(o.open, func(host brokers.Host) bool {
		return !slices.ContainsFunc(needs, func(tag string) bool { return !host.HasTag(tag) })
	})
}

// lookFor opens further hosts until the last would do for the task, or none is left.
func (o *olb) lookFor(task brokers.Task) {
	found := len(o.open) > 0 && fitsAlone(task, o.open[len(o.open)-1])
	for ; !found && o.seen < len(o.hosts); o.seen++ {
		if o.seen = o.roomy.Next(o.seen); o.seen < 0 {
			o.seen = len(o.hosts)
			return
		}
		if host := o.hosts[o.seen]; host.FreeCores() > 0 {
			o.open, found = append(o.open, host), fitsAlone(task, host)
		}
	}
}

func (o *olb) place(view *brokers.View, task brokers.Task) (placed bool) {
	hasClaim := false
	for i, host := range o.open {
		if !task.CanRun(host) {
			continue
		}
		hasClaim = true
		if offer(task, host) > 0 {
			o.remember(task, host)
			view.Assign(task, host)
			if host.FreeCores() == 0 {
				o.open = slices.Delete(o.open, i, i+1)
			}
			return true
		}
	}
	if hasClaim {
		o.open = slices.DeleteFunc(o.open, task.CanRun)
	}
	return false
}

func (o *olb) placeWide(view *brokers.View, task brokers.Task) {
	shares := o.gather(task)
	if shares != nil {
		view.AssignShares(task, shares)
	}
	claimed := map[int]bool{} // the sites at which it waits for nothing but room
	if shares == nil {
		for host := range view.Eligible(task) {
			claimed[host.SiteIndex()] = true
		}
		if !task.RunsOnHostsUp() {
			clear(claimed)
		}
	}
	o.open = slices.DeleteFunc(o.open, func(host brokers.Host) bool {
		return host.FreeCores() == 0 || claimed[host.SiteIndex()] && canJoin(task, host)
	})
}

func fitsAlone(task brokers.Task, host brokers.Host) bool {
	return !task.MultiHost() && task.CanRun(host) && offer(task, host) > 0
}

func canJoin(task brokers.Task, host brokers.Host) bool { return !math.IsInf(task.Estimate(host), 1) }

// offer returns how many cores the task could take now on a host that suits it.
func offer(task brokers.Task, host brokers.Host) int {
	cores := task.Cores()
	if task.Spread() {
		cores = host.FreeCores()
	}
	if !host.HasRoom(task, cores) {
		return 0
	}
	return cores
}

// gather returns open hosts of one site that can start a wide task now, or nil.
func (o *olb) gather(task brokers.Task) []brokers.Share {
	isUsable := func(host brokers.Host) bool { return offer(task, host) > 0 && canJoin(task, host) }
	named := slices.Collect(task.NamedHosts())
	if slices.ContainsFunc(named, func(host brokers.Host) bool { return !isUsable(host) || !slices.Contains(o.open, host) }) {
		return nil
	}
	var tried []int
	for _, lead := range o.open {
		if !task.CanRun(lead) || !isUsable(lead) || slices.Contains(tried, lead.SiteIndex()) {
			continue
		}
		tried = append(tried, lead.SiteIndex())
		first := named
		if first == nil {
			first = []brokers.Host{lead}
		}
		var shares []brokers.Share
		missing := task.Cores() * task.Nodes()
		for i, host := range slices.Concat(first, o.open) {
			if host.SiteIndex() != lead.SiteIndex() || !isUsable(host) || i >= len(first) && slices.Contains(first, host) {
				continue
			}
			cores := min(missing, offer(task, host))
			shares, missing = append(shares, brokers.Share{Host: host, Cores: cores}), missing-cores
			if missing == 0 {
				return shares
			}
		}
	}
	return nil
}
