package verify

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/traces"
)

// A jobCheck holds the rows of the jobs table to the workload and the other tables.
type jobCheck struct {
	*audit
	bySpeed  []*host // fastest first
	stageOut map[*job]stageOut
	costs    map[*job]doubt
	allCost  *float64 // nil if no host has a price
}

// A stageOut is what the transfers show of the files that a job stages out.
type stageOut struct {
	last     float64 // arrival
	underWay bool    // one is, when the run is stopped
}

// asGiven returns the job of the workload, of which this may be a split.
func (j *job) asGiven() *entities.Job { return cmp.Or(j.replaced, &j.Job) }

// checkJobs checks the jobs table, and then the figures that follow from it. Results of the first release have neither.
func (a *audit) checkJobs(run *traces.Run, rows []traces.Job) {
	if run.Jobs == nil && len(rows) == 0 {
		return
	}
	c := a.newJobCheck()
	named := make(map[string]*job, a.jobsGiven)
	for _, j := range a.jobs[:a.jobsGiven] {
		named[j.Name()] = j
	}
	for i := range rows {
		if j := named[rows[i].Job]; j != nil {
			c.check(j, &rows[i])
		} else {
			a.report(Jobs, "job %q has a second row, or is none of the workload that has arrived", rows[i].Job)
		}
		delete(named, rows[i].Job)
	}
	for _, j := range a.jobs[:a.jobsGiven] {
		if named[j.Name()] != nil {
			a.report(Jobs, "job %q has no row in the jobs table", j.Name())
		}
	}
	a.checkJobFigures(run, rows)
}

func (a *audit) newJobCheck() jobCheck {
	c := jobCheck{audit: a, stageOut: map[*job]stageOut{}}
	for i := range a.hosts {
		c.bySpeed = append(c.bySpeed, &a.hosts[i])
	}
	slices.SortStableFunc(c.bySpeed, func(x, y *host) int { return cmp.Compare(y.Speed, x.Speed) })
	if c.allCost = a.listTotal(); c.allCost != nil || a.sales != nil {
		c.costs = a.costsByJob()
	}
	for _, t := range a.transfers {
		if t.goesHome {
			h := c.stageOut[t.job]
			h.underWay = h.underWay || t.isUnfinished()
			if !t.isCancelled() {
				h.last = max(h.last, t.Finish)
			}
			c.stageOut[t.job] = h
		}
	}
	return c
}

func (c *jobCheck) check(j *job, row *traces.Job) {
	given, user, deadline := j.asGiven(), "", 0.0
	for i, t := range slices.Backward(given.Tasks()) {
		if t.Terms != nil && t.Terms.User != "" {
			user = t.Terms.User
		}
		if t.Terms != nil && len(given.Outputs(i)) == 0 {
			deadline = max(deadline, t.Terms.Deadline)
		}
	}
	if orEmpty(row.Kind) != given.Kind() || orEmpty(row.User) != user || row.Submit != j.submit || row.Warmup != (j.submit < c.setup.Warmup) {
		c.report(Jobs, "job %q has kind %q, user %q, submit %v and warmup %t, but the scenario says %q, %q, %v and %t",
			row.Job, orEmpty(row.Kind), orEmpty(row.User), row.Submit, row.Warmup, given.Kind(), user, j.submit, j.submit < c.setup.Warmup)
	}
	c.expect(row, "deadline", row.Deadline, onlyIf(deadline > 0, deadline))
	wait, isRecorded := given.RecordedWait()
	c.expect(row, "recorded_wait", row.RecordedWait, onlyIf(isRecorded, wait))
	if statuses := c.statusesOf(j); !slices.Contains(statuses, row.Status) {
		c.report(Jobs, "job %q is %s, but its tasks and files make it %s", row.Job, row.Status, statuses[0])
		return
	}
	c.checkCost(j, row)
	if c.checkTimes(j, row) {
		c.checkSlowdown(j, row)
		c.checkDeadline(row, deadline)
	}
}

func (c *jobCheck) expect(row *traces.Job, column string, got, want *float64) {
	if differsOrNull(got, want, 0) {
		c.report(Jobs, "job %q has %s %s, but that should be %s", row.Job, column, figure(got), figure(want))
	}
}

// statusesOf returns what a job may have ended as, the likeliest first. No row tells a copy from a second run for
// lost outputs, and a file that waits for a repair has none.
func (c *jobCheck) statusesOf(j *job) []string {
	gravity := func(status string) int {
		return slices.Index([]string{done, failed, killed, rejected, unfinished}, status)
	}
	statuses := []string{done}
	for i := range j.tasks {
		switch t, last := &j.tasks[i], j.tasks[i].lastStatus(); {
		case t.isDone() && t.unstarted == nil && !c.mayHaveLostOutputs(t):
		case t.isDone() && t.unstarted == nil && c.mayBeCopy(t.attempts[len(t.attempts)-1]):
			statuses = append(statuses, last)
		case gravity(last) > gravity(statuses[0]):
			statuses[0] = last
		}
	}
	if c.stageOut[j].underWay {
		statuses[0] = unfinished
	} else if c.stopped && c.mayWaitForFiles(j) {
		statuses = append(statuses, unfinished)
	}
	least := gravity(statuses[0])
	return slices.DeleteFunc(statuses, func(status string) bool { return gravity(status) < least })
}

// mayWaitForFiles reports whether a failure may have held up a file of the job that leaves no row.
func (c *jobCheck) mayWaitForFiles(j *job) bool {
	return len(c.setup.Disruptions.Failures) > 0 && slices.ContainsFunc(j.tasks, func(t task) bool { return t.isDone() && len(c.stagedOut(&t)) > 0 })
}

// checkTimes reports whether the row has the times that its status calls for.
func (c *jobCheck) checkTimes(j *job, row *traces.Job) bool {
	start, earliest, latest := math.Inf(1), max(j.submit, c.stageOut[j].last), 0.0
	for i := range j.tasks {
		t := &j.tasks[i]
		for _, at := range t.attempts {
			start = min(start, at.start)
		}
		if t.settled != nil {
			earliest = max(earliest, t.settled.finish)
		}
		if t.unstarted != nil { // its row does not say when it ended
			latest = math.Inf(1)
		} else if t.isDone() && c.mayHaveLostOutputs(t) {
			latest = max(latest, t.attempts[len(t.attempts)-1].finish)
		}
	}
	if c.mayWaitForFiles(j) {
		latest = math.Inf(1)
	}
	finish := doubt{earliest, min(max(earliest, latest), cmp.Or(c.setup.Until, math.MaxFloat64))}
	c.expect(row, "start", row.Start, onlyIf(isAmount(start), start))
	switch {
	case row.Status == unfinished:
		c.expect(row, "finish", row.Finish, nil)
	case row.Finish == nil || finish.nearest(*row.Finish) != *row.Finish:
		c.report(Jobs, "job %q has finish %s, but its tasks and files make that %v", row.Job, figure(row.Finish), finish)
		return false
	}
	if row.Status != done {
		c.expect(row, "response_time", row.ResponseTime, nil)
	} else {
		c.expect(row, "response_time", row.ResponseTime, new(*row.Finish-j.submit))
	}
	return true
}

func (c *jobCheck) checkSlowdown(j *job, row *traces.Job) {
	if row.Status != done {
		c.expect(row, "slowdown", row.Slowdown, nil)
		return
	} else if slices.ContainsFunc(j.tasks, func(t task) bool { return t.settled == nil }) { // its row is at fault, and has been reported
		return
	}
	path, response := c.bestTime(j), *row.Finish-j.submit
	want := doubt{max(1, response/path.most), max(1, response/path.least)}
	switch {
	case row.Slowdown == nil && !isAmount(want.most):
	case row.Slowdown != nil && path.most > 0 && (response == 0 && *row.Slowdown == 1 || want.admits(*row.Slowdown, 0)):
	default:
		c.report(Jobs, "job %q has slowdown %s, but takes %v s and needs %v s at best", row.Job, figure(row.Slowdown), response, path)
	}
}

// bestTime returns the longest path of a job that is done, with each task on the fastest host that could lead it.
func (c *jobCheck) bestTime(j *job) (longest doubt) {
	if whole := &j.asGiven().Tasks()[0]; whole.Terms != nil && whole.Terms.Divisible != nil {
		speed := 0.0
		for _, h := range c.bySpeed {
			if !h.CarriesVMs {
				speed += h.Speed * float64(h.Cores)
			}
		}
		return doubt{1, 1}.times(whole.Work * c.noiseOf(&j.tasks[0]) / speed)
	}
	ends, inOrder := make([]doubt, len(j.tasks)), make([]int, len(j.tasks))
	for i := range j.tasks {
		inOrder[j.Rank(i)] = i
	}
	for _, i := range inOrder {
		for _, d := range j.Inputs(i) {
			ends[i] = ends[i].atLeast(ends[d.Parent])
		}
		ends[i] = ends[i].plus(c.leastTime(&j.tasks[i]).times(c.noiseOf(&j.tasks[i])))
		longest = longest.atLeast(ends[i])
	}
	return longest
}

// leastTime is only bounded where more than a host's own figures decide whether that can lead a task.
func (c *jobCheck) leastTime(t *task) doubt {
	terms, taken := t.TermsOrNone(), t.timeOn(t.settled.lead())
	suits := func(h *host) bool {
		return h != nil && (terms.Spread || h.Cores >= t.Cores) && cmp.Or(pinOf(terms), h.Name) == h.Name && h.lacks(terms) == ""
	}
	least := taken
	for i, seconds := range terms.Times.Seconds {
		if seconds < least && suits(c.hostNamed(terms.Times.Hosts[i])) {
			least = seconds
		}
	}
	for i := 0; len(terms.Times.Hosts) == 0 && i < len(c.bySpeed) && t.Work/c.bySpeed[i].Speed < least; i++ {
		if suits(c.bySpeed[i]) {
			least = t.Work / c.bySpeed[i].Speed
		}
	}
	if t.Nodes > 1 || terms.Spread || len(terms.Reads)+len(terms.Writes)+len(terms.StageIn)+len(terms.StageOut)+len(c.stores)+len(c.vms) > 0 {
		return doubt{least, taken}
	}
	return doubt{least, least}
}

func (c *jobCheck) checkDeadline(row *traces.Job, deadline float64) {
	isKnown := deadline > 0 && (row.Status != unfinished || deadline <= c.setup.Until)
	switch {
	case isKnown != (row.DeadlineMet != nil):
		c.report(Jobs, "job %q is %s and has deadline %s, so deadline_met should be null: %t", row.Job, row.Status, figure(row.Deadline), !isKnown)
	case !isKnown:
	case *row.DeadlineMet && (row.Status != done || exceeds(*row.Finish, deadline, 0)), !*row.DeadlineMet && row.Status == done && *row.Finish <= deadline:
		c.report(Jobs, "job %q has deadline_met %t, but is %s at %s, and its deadline is %v", row.Job, *row.DeadlineMet, row.Status, figure(row.Finish), deadline)
	}
}

func (c *jobCheck) checkCost(j *job, row *traces.Job) {
	if c.allCost == nil && c.sales[j] == nil {
		c.expect(row, "cost", row.Cost, nil)
	} else if row.Cost == nil || !c.costs[j].admits(*row.Cost, relativeSlack/1000*null.OrZero(c.allCost)) { // a charge is a difference of running sums
		c.report(Jobs, "job %q has cost %s, but its sales, cores, transfers and rent make that %v", row.Job, figure(row.Cost), c.costs[j])
	}
}
