// Command mine is simrun with one more broker.
package mine

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/cmd/simrun/cli"
)

var broker = brokers.Define("mine", "Gives each ready task the host that should end it soonest.", newBroker)

func Main() { cli.Main(broker) }

type params struct {
	Caution float64 `default:"1" min:"0" doc:"how much a host's backlog counts"`
}

func newBroker(p params, _ *brokers.Env) (brokers.Broker, error) {
	return brokers.Func(func(view *brokers.View) error {
		for task := range view.Ready() {
			end := func(h brokers.Host) float64 { return p.Caution*h.Backlog()/float64(h.Cores()) + task.Estimate(h) }
			sooner := func(a, b brokers.Host) int { return cmp.Compare(end(a), end(b)) }
			view.Assign(task, slices.MinFunc(slices.Collect(view.Eligible(task)), sooner))
		}
		return nil
	}), nil
}
