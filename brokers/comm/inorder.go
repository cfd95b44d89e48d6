package comm

import "github.com/gridloom/gridloom/brokers"

const inOrderDetails = `Source: the baseline of Chen, Hsu and Chiu, "Data Distribution Methods for Communication
Localization in Multi-Clusters with Heterogeneous Network", 2009.`

// inOrder counts the blocks of one job, and the hosts that are free to take one.
type inOrder struct{}

// Plan implements [brokers.Planner].
func (inOrder) Plan(p *brokers.Problem) (brokers.Plan, error) {
	return placeBlocks(p, func(l *layout) []int { return count(len(l.tasks)) })
}
