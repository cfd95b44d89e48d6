package state

// distinctHosts is which hosts the tasks of a job that must be on different ones have taken.
type distinctHosts struct {
	tasks int
	taken map[int]bool
}

// Distinct reports whether the task must have a host that no other such task of its job has.
func (t *Task) Distinct() bool { return t.Terms().Distinct }

func (j *Job) distinctHosts() *distinctHosts {
	x := j.ownExtras()
	if x.distinct == nil {
		x.distinct = &distinctHosts{taken: map[int]bool{}}
		for i := range j.tasks {
			if j.tasks[i].Distinct() {
				x.distinct.tasks++
			}
		}
	}
	return x.distinct
}

// Taken reports whether the task is kept from a host by another that is placed there.
func (t *Task) Taken(host int) bool { return t.Distinct() && t.job.distinctHosts().taken[host] }

func (t *Task) take(host int, taken bool) {
	if t.Distinct() {
		t.job.distinctHosts().taken[host] = taken
	}
}
