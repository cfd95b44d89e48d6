package grid

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/units"
)

// auctionParams are the parameters of [newAuction].
type auctionParams struct {
	Kind      string   `default:"second-price" choices:"first-price,second-price,english,dutch,double" doc:"how the price is found"`
	Bidder    string   `default:"truthful" doc:"how each site bids"`
	Bidders   []string `doc:"other bidders for some sites, each as site=bidder"`
	Increment float64  `default:"0.01" min:"1e-6" max:"1" doc:"a step of the English or Dutch clock, as a share of the lower price"`
	Local     string   `default:"easy" doc:"the broker of each site"`
	Sites     []string `doc:"other brokers for some sites, each as site=broker"`
}

const auctionDetails = `Sites that expect to meet the job's deadlines bid when it arrives. The lowest bid wins, and the
job's budget is the reserve price. A job without a winner is declined. The price is:
  - first-price: the winning bid;
  - second-price: the next lowest bid, or the budget if that is less;
  - english: the last of the falling steps at which the winner has a rival;
  - dutch: the first of the rising steps that the winner accepts;
  - double: the mean of bid and the budget. A job waits in the order book while a busy site could still ask little
    enough.

Without a budget any bid can win, and a lone bidder, or any winner under double, gets its own bid. A site's forecast
leaves out memory, resources, reservations and boots, so a sold job can be late. A job that fits no one site runs at
list prices, with a warning.

Sources: Vickrey, "Counterspeculation, auctions, and competitive sealed tenders", 1961, and GridSim. Its price steps
are equal, where ours grow in proportion to suit cheap and dear jobs alike.`

// newAuction returns a broker that holds a reverse auction for each job, which takes no time. Equal bids go to the
// earlier finish, and then to the earlier site; unequal bids within one step are no tie.
//
// It finds sites and meets outages as two-level does, and waits for a repair if every site that could run the job is
// down. The rest of a job that an outage took back is declined if it cannot trade at once. The order book serves jobs
// by their budget for each core-second, those without one first.
//
// An auction takes time linear in the hosts and cores for each task. A long order book is slow, as each of its jobs is
// offered again whenever a task ends.
func newAuction(params auctionParams, env *brokers.Env) (brokers.Broker, error) {
	d, err := newDispatcher(env, params.Local, params.Sites, 0)
	if err != nil {
		return nil, err
	}
	specs, err := newBySite(env.Platform(), "bidders", "bidder", params.Bidder, params.Bidders, env.Bidder)
	if err != nil {
		return nil, err
	}
	b := &auction{auctionParams: params, dispatcher: d, sellers: make([]seller, len(env.Platform().Sites())), inBook: map[brokers.Job]bool{}}
	for i, site := range env.Platform().Sites() {
		if b.sellers[i].Bidder, err = env.Bidder(specs.at(site.Name)); err != nil {
			return nil, err
		}
	}
	return b, nil
}

type auction struct {
	auctionParams
	*dispatcher
	sellers []seller // by site
	turn    int
	err     error // of the first bidder that gave no price

	warnedOfHomeless bool

	orders []order // the book of a double auction
	inBook map[brokers.Job]bool
}

type seller struct {
	brokers.Bidder
	forecast
}

// A quote is a site's answer to a tender.
type quote struct {
	bid
	promise
	tender  brokers.Tender
	commits []commitment
	ask     float64 // +Inf if it does not bid
}

func (b *auction) Decide(view *brokers.View) error {
	if b.turn++; b.turn == 1 && view.NumSites() == 1 {
		view.Warn("the platform has one site, so no bid has a rival; give the hosts their sites")
	}
	route := func(task brokers.Task) { b.sell(view, task) }
	if b.Kind == double {
		route = b.enter
	}
	if err := b.dispatch(view, route); err != nil {
		return err
	}
	b.match(view)
	b.placeHomeless(view)
	return b.err
}

// sell holds the auction of a task's job, and reports whether that stays in the order book.
func (b *auction) sell(view *brokers.View, task brokers.Task) (rests bool) {
	quotes, fitAnywhere := b.quotesFor(task, view.Now())
	if len(quotes) == 0 {
		b.hold(task, fitAnywhere)
		if !fitAnywhere && !b.warnedOfHomeless {
			b.warnedOfHomeless = true
			view.Warn(fmt.Sprintf("a job that fits no one site has no auction, and runs at list prices whatever its budget and deadline; the first is %q", task.OfJob().Name()))
		}
		return false
	}
	job := task.OfJob()
	if job.OfBroker() { // a probe is free, and the parts of a split were sold as one
		b.award(task, &quotes[0], view.Now())
		return false
	}
	b.collectBids(quotes)
	best, second, reserve := &quotes[0], math.Inf(1), job.Budget()
	if len(quotes) > 1 {
		second = quotes[1].ask
	}
	switch {
	case isWithin(best.ask, reserve):
		view.Sell(task, best.site.index, clearingPrice(b.Kind, best.ask, max(best.ask, second), reserve, b.Increment))
		b.award(task, best, view.Now())
	case b.Kind == double && len(best.tasks) == job.NumTasks() && b.mayFallTo(reserve, quotes, view.Now()): // or a site might be busy only with the rest of it
		return true
	default:
		lack, detail := whyUnsold(quotes, reserve)
		for _, member := range best.tasks {
			if member.NeedsPlace() {
				view.DeclineFor(member, lack, detail)
			}
		}
	}
	return false
}

func isWithin(ask, reserve float64) bool {
	return !math.IsInf(ask, 1) && brokers.Rounded(ask) <= brokers.Rounded(reserve)
}

// quotesFor returns one, as yet without a bid, for each site that can run a task's job now.
func (b *auction) quotesFor(task brokers.Task, now float64) (quotes []quote, fitAnywhere bool) {
	offers, fitAnywhere := b.offersFor(task)
	for _, offer := range offers {
		if !offer.hasCores() {
			continue
		}
		s, at := &b.sellers[offer.site.index], offer.site
		s.refresh(at, b.service, b.turn, now)
		q := quote{bid: offer, commits: offer.commitments(), ask: math.Inf(1)}
		q.tender = brokers.Tender{Job: task.OfJob(), Site: at.Site(), Kind: b.Kind, Load: float64(at.wanted) / float64(at.actual.cores)}
		q.layOut(s.free, now)
		quotes = append(quotes, q)
	}
	return quotes, fitAnywhere
}

// layOut works out the job's finish and cost from one schedule, or a site would offer its fast hosts' time at its slow hosts' price.
func (q *quote) layOut(free calendar, now float64) {
	q.promise = free.promise(q.commits, now)
	q.price(func(host brokers.Host) float64 { return max(host.Price(), electricity(host, now)) }, q.slots)
	q.tender.Cost, q.tender.Finish = q.cost, q.finish
}

// electricity returns what a busy core adds to its host's bill in an hour, at the present tariff.
func electricity(host brokers.Host, now float64) float64 {
	price := host.Tariff().Price
	if price == nil {
		return 0
	}
	idle, busy := host.Power()
	return (busy - idle) / float64(host.Cores()) / 1000 * price.At(now)
}

// collectBids asks the sites that would be in time, and sorts the quotes with the winner's first.
func (b *auction) collectBids(quotes []quote) {
	bidders := 0
	for i := range quotes {
		if quotes[i].late == 0 {
			bidders++
		}
	}
	for i := range quotes {
		q := &quotes[i]
		q.tender.Bidders = bidders
		if q.late == 0 {
			q.ask = b.askAt(q.site, q.tender)
		}
	}
	slices.SortStableFunc(quotes, func(x, y quote) int {
		return cmp.Or(cmp.Compare(brokers.Rounded(x.ask), brokers.Rounded(y.ask)), cmp.Compare(brokers.Rounded(x.finish), brokers.Rounded(y.finish)))
	})
}

func (b *auction) askAt(s *site, tender brokers.Tender) float64 {
	price := b.sellers[s.index].Bid(tender)
	if price >= 0 {
		return price
	}
	b.err = cmp.Or(b.err, fmt.Errorf("site %q bid %v for job %q; a bid is 0 or more, or +Inf for none", tender.Site, price, tender.Job.Name()))
	return math.Inf(1)
}

func (b *auction) award(task brokers.Task, q *quote, now float64) {
	b.book(q.bid)
	b.sellers[q.site.index].commit(q.commits, now)
	q.site.Hand(task)
}

// whyUnsold takes the quotes with the lowest bid first.
func whyUnsold(quotes []quote, reserve float64) (lack, detail string) {
	if lowest := quotes[0].ask; !math.IsInf(lowest, 1) {
		return "budget", fmt.Sprintf("has a job whose lowest bid is %.6g, and whose budget is %.6g", lowest, reserve)
	}
	if late := slices.MinFunc(quotes, func(x, y quote) int { return cmp.Compare(x.late, y.late) }).late; late > 0 {
		return "time", fmt.Sprintf("has a job that would be %v late at the best site", units.Seconds(late))
	}
	return "bids", "has a job for which no site bid"
}
