package state

// TransferPrice returns what one end of a transfer charges for it.
func (r *Run) TransferPrice(endpoint int, bytes float64) float64 {
	if endpoint >= len(r.hosts) || r.hosts[endpoint].TransferPrice == nil {
		return 0
	}
	return bytes * *r.hosts[endpoint].TransferPrice / 1e9
}

// TransferCost returns what a transfer costs at both its ends. A VM's end is the host that carries it.
func (r *Run) TransferCost(src, dst int, bytes float64) float64 {
	if src, dst = r.Node(src), r.Node(dst); src == dst {
		return 0
	}
	return r.TransferPrice(src, bytes) + r.TransferPrice(dst, bytes)
}

// StagingCost returns what it costs to stage a task's files to and from a host, and to bring the shared files that it reads.
func (r *Run) StagingCost(t *Task, host int) float64 {
	cost := r.OwnStagingCost(t, host)
	for _, file := range t.Reads() {
		cost += r.Catalog().AccessPrice(int(file), host)
	}
	return cost
}

// OwnStagingCost is [Run.StagingCost] without the shared files.
func (r *Run) OwnStagingCost(t *Task, host int) (cost float64) {
	sources, targets := t.Homes()
	for i, home := range sources {
		cost += r.TransferCost(home, host, t.spec.Terms.StageIn[i].Bytes)
	}
	for i, home := range targets {
		cost += r.TransferCost(host, home, t.StagedOut()[i].Bytes)
	}
	return cost
}
