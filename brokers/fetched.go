package brokers

// fetchedFiles are the shared files that a plan brings to each host. Its tasks all ask
// for their files as it is followed, so those on one host share one transfer, whatever the cache.
type fetchedFiles map[fileAtNode]bool

type fileAtNode struct{ file, node int }

func (f *fetchedFiles) add(p *Problem, task, host int) {
	for _, file := range p.tasks[task].Reads() {
		if *f == nil {
			*f = fetchedFiles{}
		}
		(*f)[fileAtNode{int(file), p.run.Node(host)}] = true
	}
}

// stagingCost is [Task.StagingCost] without the files that are brought anyway.
func (f *fetchedFiles) stagingCost(p *Problem, task, host int) float64 {
	cost := p.run.OwnStagingCost(p.tasks[task], host)
	for _, file := range p.tasks[task].Reads() {
		if !(*f)[fileAtNode{int(file), p.run.Node(host)}] {
			cost += p.run.Catalog().AccessPrice(int(file), host)
		}
	}
	return cost
}
