package brokers

import (
	"errors"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/sim"
)

// Sell agrees with a site, from 0 to NumSites − 1, on a price for the job of a task that needs a place. It places nothing.
// The job pays that price if it ends done, and otherwise nothing. From now on the site bears the list prices of all that the job starts,
// wherever that runs. A later sale of the job replaces this one, for which the site then gets nothing.
func (v *View) Sell(task Task, site int, price float64) {
	if accepts(v, task) {
		v.decide(&decisions.Decision{Kind: decisions.Sell, Task: task.id(), Site: site, Price: price})
	}
}

// OfBroker reports whether a broker has submitted the job, or made it by a split. Such a job cannot be sold.
func (j Job) OfBroker() bool { return j.first.live().Job().OfBroker() }

// A Bidder is the pricing policy of one site, for one run.
type Bidder interface {
	// Bid returns the least price for which the site takes the job, or +Inf if it does not want it.
	// A negative bid or NaN ends the run with an error. It may be asked about one job several times.
	Bid(Tender) float64
}

// A Tender is a job that is up for auction, as one site sees it. The figures are estimates.
type Tender struct {
	Job  Job
	Site string
	Kind string // of the auction, as "first-price"

	Bidders int     // the sites that are asked, this one included
	Cost    float64 // the job at the site's list prices, but its cores at no less than their electricity
	Load    float64 // the cores that the site's unfinished tasks ask for, over its cores that are up
	Finish  float64 // when the job would be done there
}

// DefineBidder is [Define] for a bidder. Build is called for each site, and all the bidder's randomness must come from the key.
func DefineBidder[Params any](name, doc string, build func(Params, sim.Key) (Bidder, error)) Definition {
	return definition.New(definition.Bidder, name, doc, build)
}

// Bidder builds one, from a text such as "truthful" or "load:markup=2".
func (e *Env) Bidder(spec string) (Bidder, error) {
	if e.NewBidder == nil {
		return nil, errors.New("bidders can be named only in a scenario")
	}
	built, err := e.NewBidder(spec)
	bidder, _ := built.(Bidder) // nil with an error
	return bidder, err
}
