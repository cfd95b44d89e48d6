package engine

// A tab is what a job with a budget runs up on one host of an attempt.
type tab struct {
	coreCost float64 // the host's, at the start
	renter   *rentUser
}

// start notes that a run has its cores.
func (r *recorder) start(run *run) {
	j := run.task.job
	if !j.hasBudget() && len(r.cloud.splits) == 0 {
		return
	}
	var pay func(float64)
	if j.hasBudget() {
		pay = func(amount float64) { r.pay(j, amount) }
	}
	for _, share := range run.placement.Shares {
		t := tab{coreCost: r.machines.CoreCost(share.Host)}
		if split := r.cloud.splits[share.Host]; split != nil {
			t.renter = split.join(r.kernel.Now(), share.Cores, pay)
		}
		r.tabs[run] = append(r.tabs[run], t)
	}
}

// charge bills a job for the cores of a run that has ended.
func (r *recorder) charge(run *run) {
	for i, t := range r.tabs[run] {
		share := run.placement.Shares[i]
		r.pay(run.task.job, (r.machines.CoreCost(share.Host)-t.coreCost)*float64(share.Cores))
		if split := r.cloud.splits[share.Host]; split != nil {
			split.leave(r.kernel.Now(), share.Cores, t.renter)
		}
	}
	delete(r.tabs, run)
}

// pay adds to a job's cost. Copies, transfers and rent may outlast the job.
func (r *recorder) pay(j *job, amount float64) {
	if !j.hasBudget() {
		return
	}
	j.cost += amount
	if !j.overBudget && j.cost > j.budget*(1+1e-9) {
		j.overBudget = true
		r.budgetsExceeded++
	}
}

func (r *recorder) jobEnded(j *job) {
	if j.hasBudget() {
		r.budgets++
	}
}
