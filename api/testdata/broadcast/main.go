// Broadcast is simrun with one more broker, which spreads broadcasts down a tree of a given width.
//
//	go run ./examples/broadcast run --platform switched --workload broadcast --network exclusive --broker tree:width=3
package broadcast

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/cmd/simrun/cli"
)

type tree struct {
	Width int `default:"2" min:"1" doc:"how many hosts each sends to"`
}

func (t tree) Plan(p *brokers.Problem) (brokers.Plan, error) {
	return brokers.Broadcaster{Sends: t.sends}.Plan(p)
}

func (t tree) sends(b *brokers.Broadcast) (sends []brokers.Send) {
	for host := 1; host < b.NumHosts(); host++ {
		sends = append(sends, brokers.Send{From: (host - 1) / t.Width, To: host})
	}
	return sends
}

var broker = brokers.DefinePlannerType[tree]("tree", "Spreads broadcasts down a full tree.")

func Main() { cli.Main(broker) }
