package comm

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/base/pq"
)

const fnfDetails = `Fastest node first. Source: Banikazemi, Moorthy and Panda, "Efficient Collective Communication on
Heterogeneous Networks of Workstations", ICPP 1998. There a send's time depends on its sender alone; we take the mean
over all receivers.`

// fnf reaches each host from the one whose next send would end first. Ties go to the earlier host. For n hosts it takes
// O(n²) time.
func fnf(b *brokers.Broadcast) []brokers.Send {
	return fastestFirst(0, count(b.NumHosts())[1:], meanSendTimes(b))
}

// meanSendTimes leaves out the pairs that have no route.
func meanSendTimes(b *brokers.Broadcast) []float64 {
	means := make([]float64, b.NumHosts())
	for from := range means {
		sum, routes := 0.0, 0.0
		for to := range means {
			if time := b.Time(from, to); to != from && !math.IsInf(time, 1) {
				sum, routes = sum+time, routes+1
			}
		}
		means[from] = math.Inf(1)
		if routes > 0 {
			means[from] = brokers.Rounded(sum / routes)
		}
	}
	return means
}

func byTime(hosts []int, times []float64) []int {
	return slices.SortedFunc(slices.Values(hosts), func(a, b int) int { return cmp.Or(cmp.Compare(times[a], times[b]), a-b) })
}

func fastestFirst(root int, others []int, times []float64) (sends []brokers.Send) {
	var senders pq.Queue[struct{}] // by when their next send would end
	offer := func(host int, free float64) { senders.Push(pq.Item[struct{}]{Key: free + times[host], Tie: host}) }
	offer(root, 0)
	for _, host := range byTime(others, times) {
		sender := senders.Pop()
		sends = append(sends, brokers.Send{From: sender.Tie, To: host})
		offer(sender.Tie, sender.Key)
		offer(host, sender.Key)
	}
	return sends
}
