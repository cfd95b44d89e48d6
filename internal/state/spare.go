package state

import "slices"

// CanSpare reports whether a task does not name a host, and would not lack hosts or cores without it.
func (r *Run) CanSpare(t *Task, host int) bool {
	switch {
	case slices.Contains(t.Named(), host):
		return false
	case r.JoinObstacle(t, host) != "" || t.Pinned() && !t.Wide():
		return true
	}
	wanted, cores := t.spec.Cores*t.spec.Nodes, make([]int, len(r.platform.Sites()))
	if t.Distinct() {
		wanted = 0
		for i := range t.job.tasks {
			if t.job.tasks[i].Distinct() {
				wanted++
			}
		}
	}
	for other := range r.hosts {
		if other == host || r.hosts[other].isGone() || r.JoinObstacle(t, other) != "" {
			continue
		}
		site := r.platform.SiteOf(other)
		if t.Distinct() { // these may be at any sites
			site = 0
		}
		if cores[site] += min(r.hosts[other].Cores, t.spec.Cores); cores[site] >= wanted {
			return true
		}
	}
	return false
}
