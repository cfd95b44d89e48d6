package grid

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/sim"
)

// Bidders returns the definitions of the bidders that every simrun has built in.
func Bidders() []brokers.Definition {
	return []brokers.Definition{
		brokers.DefineBidder("truthful", "Bids what the job costs at the site.", func(b truthful, _ sim.Key) (brokers.Bidder, error) { return b, nil }).
			Detailing(truthfulDetails),
		brokers.DefineBidder("load", "Bids that cost, and more as the site fills.", func(b byLoad, _ sim.Key) (brokers.Bidder, error) { return b, nil }).
			Detailing(byLoadDetails),
	}
}

const truthfulDetails = `The cost is that of cores, staging and added rent at list prices, and cores count at no less
than their electricity. A real site would bid more in a first-price or Dutch auction, so this bidder makes those look
cheap. Without deadlines, the cheapest site wins every job.`

// Jobs that arrive together and read one shared file each have its transfer in their bids, though the site fetches it once.
type truthful struct{}

func (truthful) Bid(t brokers.Tender) float64 { return t.Cost }

const byLoadDetails = `Bids the truthful cost × (1 + markup × load). It is not strategic either.`

type byLoad struct {
	Markup float64 `default:"1" min:"0" max:"1e6" doc:"the share of the cost that is added when the site's tasks ask for just all its cores"`
}

func (b byLoad) Bid(t brokers.Tender) float64 { return t.Cost * (1 + float64(b.Markup*t.Load)) }
