package batch

import "slices"

// pinLead has a wide job name its lead if only some of the hosts that suit it have the routes for its
// data, as a booking cannot say "one of these first". Such jobs take those hosts in turn.
func (c *cluster) pinLead(j *job) {
	if !slices.ContainsFunc(c.nodes, func(n node) bool { return !j.task.Reaches(n.host) && j.task.EstimateIfUp(n.host) < never }) {
		return
	}
	if leads := slices.Collect(c.view.Eligible(j.task)); len(leads) > 0 {
		j.named = append(j.named, leads[c.leadsPinned%len(leads)])
		c.leadsPinned++
		c.anyPinned = true
	}
}
