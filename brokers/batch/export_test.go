package batch

import "github.com/gridloom/gridloom/brokers"

// Promises returns when a broker, between turns, expects to start each job that has a reservation.
func Promises(broker brokers.Broker) map[brokers.Task]float64 {
	promises := map[brokers.Task]float64{}
	switch b := broker.(type) {
	case *queue:
		if head := b.head(); head != nil {
			promises[head.task] = b.find(head, never).start
		}
	case *conservative:
		for _, j := range b.waiting {
			if j.stage == queued {
				promises[j.task] = j.start
			}
		}
	case *psoHC:
		for _, next := range b.plan {
			promises[next.task] = next.start
		}
	}
	return promises
}

// Running is a share of a job that is placed.
type Running struct {
	brokers.Share
	Task brokers.Task
	End  float64
}

// RunningIn returns what a queue has placed, in no order.
func RunningIn(broker brokers.Broker) (all []Running) {
	if q, ok := broker.(*queue); ok {
		for _, j := range q.jobs {
			for _, s := range j.shares {
				all = append(all, Running{brokers.Share{Host: s.node.host, Cores: s.cores}, j.task, j.end})
			}
		}
	}
	return all
}

// PlainConservative returns a broker whose compressions search the whole schedule for every job.
func PlainConservative() brokers.Broker { return &conservative{searchesAll: true} }

// WithFamiliesOf has a broker make families of no fewer pools than so many.
func WithFamiliesOf(fewest int, broker brokers.Broker) brokers.Broker {
	b, _ := broker.(interface{ books() *cluster })
	b.books().fewestInFamily = fewest
	return broker
}

func (c *cluster) books() *cluster { return c }

// For the tests outside the package.
type (
	Order     = orderParams
	FairShare = fairShareParams
	PSOHC     = psoHCParams
)

// For the tests outside the package.
var (
	NewFCFS         = newFCFS
	NewSJF          = newSJF
	NewLJF          = newLJF
	NewEASY         = newEASY
	NewConservative = newConservative
	NewFairShare    = newFairShare
	NewPSOHC        = newPSOHC
)
