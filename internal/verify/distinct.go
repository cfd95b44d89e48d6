package verify

// checkDistinct finds two distinct tasks of a job that ran to their end on one host.
func (a *audit) checkDistinct() {
	for _, j := range a.jobs {
		var owners map[*host]*task
		for i := range j.tasks {
			t := &j.tasks[i]
			if !t.TermsOrNone().Distinct || t.settled == nil || t.unstarted != nil {
				continue
			}
			at := t.settled
			if a.mayBeLostAt(&at.lead().device, at.finish) <= a.end { // it gives up its host to run again
				at = t.attempts[len(t.attempts)-1]
			}
			if at.isCutShort() {
				continue
			} else if owners == nil {
				owners = map[*host]*task{}
			}
			if other := owners[at.lead()]; other != nil {
				a.report(Placement, "%v needs a distinct host, but shares %q with task %q", t, at.lead().Name, other.Name)
			}
			owners[at.lead()] = t
		}
	}
}

// hostsNeeded returns how many hosts must suit a task: one, or one for each distinct task of its job.
func (t *task) hostsNeeded() int {
	if !t.TermsOrNone().Distinct {
		return 1
	}
	if j := t.job; j.distinct == 0 {
		for i := range j.tasks {
			if j.tasks[i].TermsOrNone().Distinct {
				j.distinct++
			}
		}
	}
	return t.job.distinct
}

func (a *audit) hasHostsEnough(t *task, routes routeNeeds, lasting bool) bool {
	missing := t.hostsNeeded()
	for i := 0; i < len(a.hosts) && missing > 0; i++ {
		if h := &a.hosts[i]; h.suits(t, lasting) && a.hasRoutes(h, routes) {
			missing--
		}
	}
	return missing == 0
}
