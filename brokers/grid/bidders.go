package grid

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/sim"
)

// Bidders returns the definitions of the bidders that every simrun has built in.
func Bidders() []brokers.Definition {
	return []brokers.Definition{
		brokers.DefineBidder("truthful", "Bids what the job costs at the site.", func(b truthful, _ sim.Key) (brokers.Bidder, error) { return b, nil }),
		brokers.DefineBidder("load", "Bids that cost, and more as the site fills.", func(b byLoad, _ sim.Key) (brokers.Bidder, error) { return b, nil }),
	}
}

type truthful struct{}

func (truthful) Bid(t brokers.Tender) float64 { return t.Cost }

type byLoad struct {
	Markup float64 `default:"1" min:"0" max:"1e6" doc:"the share of the cost that is added when the site's tasks ask for just all its cores"`
}

func (b byLoad) Bid(t brokers.Tender) float64 { return t.Cost * (1 + float64(b.Markup*t.Load)) }
