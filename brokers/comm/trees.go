package comm

import (
	"math/bits"

	"github.com/gridloom/gridloom/brokers"
)

const flatDetails = `The baseline without relays.`

// flat serves the hosts in order.
func flat(b *brokers.Broadcast) (sends []brokers.Send) {
	for host := 1; host < b.NumHosts(); host++ {
		sends = append(sends, brokers.Send{To: host})
	}
	return sends
}

const binomialDetails = `The hosts that have the message double in each round, the farthest first.`

// binomial takes ⌈log₂ n⌉ rounds. The many late sends are between neighbours in the platform's order.
func binomial(b *brokers.Broadcast) (sends []brokers.Send) {
	n := b.NumHosts()
	for stride := 1 << bits.Len(uint(n)); stride > 0; stride /= 2 {
		for host := 0; host+stride < n; host += 2 * stride {
			sends = append(sends, brokers.Send{From: host, To: host + stride})
		}
	}
	return sends
}

const pipelineDetails = `Each segment pays latency and overheads.`

// pipeline takes as long as n + s − 2 segments, with n hosts and s segments.
type pipeline struct {
	Segments int `default:"16" min:"1" max:"4096" doc:"equal parts of the datum"`
}

// Plan implements [brokers.Planner].
func (c pipeline) Plan(p *brokers.Problem) (brokers.Plan, error) {
	return brokers.Broadcaster{Sends: chain, Segments: c.Segments}.Plan(p)
}

func chain(b *brokers.Broadcast) (sends []brokers.Send) {
	for host := range b.NumHosts() - 1 {
		sends = append(sends, brokers.Send{From: host, To: host + 1})
	}
	return sends
}
