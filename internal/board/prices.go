package board

// TransferPrice returns what one end of a transfer charges for it.
func (b *Board) TransferPrice(endpoint int, bytes float64) float64 {
	if endpoint >= len(b.Hosts) || b.Hosts[endpoint].TransferPrice == nil {
		return 0
	}
	return bytes * *b.Hosts[endpoint].TransferPrice / 1e9
}

// TransferCost returns what a transfer costs at both its ends. That of a VM is the host that carries it.
func (b *Board) TransferCost(src, dst int, bytes float64) float64 {
	if src, dst = b.Node(src), b.Node(dst); src == dst {
		return 0
	}
	return b.TransferPrice(src, bytes) + b.TransferPrice(dst, bytes)
}

// StagingCost returns what it costs to stage a task's files to and from a host.
func (b *Board) StagingCost(t *Task, host int) (cost float64) {
	sources, targets := t.Homes()
	for i, home := range sources {
		cost += b.TransferCost(home, host, t.Spec.Terms.StageIn[i].Bytes)
	}
	for i, home := range targets {
		cost += b.TransferCost(host, home, t.Spec.Terms.StageOut[i].Bytes)
	}
	return cost
}
