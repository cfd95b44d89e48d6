package batch

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// pin has a task that needs a distinct host name one, and likewise its siblings that wait, as a
// booking cannot say "any but theirs". They get the hosts that have most cores free.
func (c *cluster) pin(j *job) {
	var unpinned []*job
	taken := map[brokers.Host]bool{}
	for task := range j.task.Siblings() {
		switch sibling := c.jobs[task]; {
		case sibling == nil || !task.Distinct():
		case sibling.named == nil:
			unpinned = append(unpinned, sibling)
		default:
			taken[sibling.named[0]] = true
		}
	}
	hosts := slices.DeleteFunc(slices.Collect(c.view.Eligible(j.task)), func(h brokers.Host) bool { return taken[h] })
	room := func(h brokers.Host) int {
		if !h.Up() {
			return -1
		}
		return h.FreeCores()
	}
	slices.SortStableFunc(hosts, func(a, b brokers.Host) int { return cmp.Or(room(b)-room(a), cmp.Compare(b.Speed(), a.Speed())) })
	for i := range min(len(unpinned), len(hosts)) {
		unpinned[i].named, c.anyPinned = hosts[i:i+1], true
	}
}

// unpinFromGone frees the jobs that wait and are pinned to a VM which has ended, or been rejected. A policy may have filed
// a queued job by its host, so that one is dropped, and becomes ready as a new job with its old ready time.
func (c *cluster) unpinFromGone() {
	var stranded []*job
	for _, j := range c.jobs {
		isWaiting := (j.stage == blocked || j.stage == queued) && j.task.NeedsPlace()
		if isWaiting && j.named != nil && !j.named[0].Up() && j.task.EstimateIfUp(j.named[0]) == never {
			stranded = append(stranded, j)
		}
	}
	slices.SortFunc(stranded, func(a, b *job) int { return a.serial - b.serial })
	for _, j := range stranded {
		if j.stage == blocked || slices.Contains(c.ready, j) { // no policy has seen it
			j.named = slices.Collect(j.task.NamedHosts())
			continue
		}
		j.stage, c.dropped = gone, append(c.dropped, j)
		anew := c.newJob(j.task)
		anew.stage, anew.readyAt, anew.named = queued, j.readyAt, slices.Collect(j.task.NamedHosts())
		c.ready = append(c.ready, anew)
	}
	slices.SortFunc(c.ready, inOrder)
}
