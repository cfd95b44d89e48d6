package record

import (
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/traces"
)

// A market is the accounts of the sites. Hosts always earn their list prices. A site that
// sells a job pays those in the job's place, to itself or to others, and gets the agreed price.
type market struct {
	sites    []*siteAccount // those of the platform, and then any that has only stores
	named    map[string]*siteAccount
	jobsSold int64
	tables   *tables // or nil
}

type siteAccount struct {
	traces.Site
	listed      float64 // what its hosts charge
	borne, paid float64 // the list costs of its sales, and what it got for them
}

type sale struct {
	traces.Sale
	seller *siteAccount
	tables *tables // or nil
}

func newMarket(platform *entities.Platform) market {
	m := market{named: map[string]*siteAccount{}}
	for _, site := range platform.Sites() {
		m.site(site.Name)
	}
	return m
}

func (m *market) site(name string) *siteAccount {
	if m.named[name] == nil {
		m.named[name] = &siteAccount{Site: traces.Site{Site: orNull(name)}}
		m.sites = append(m.sites, m.named[name])
	}
	return m.named[name]
}

func (c *costs) jobSold(e events.Sale) {
	a, seller := c.open(e.Job), c.sites[e.Site]
	seller.Sales++
	if a.sales == nil {
		c.jobsSold++
	}
	a.sales = append(a.sales, &sale{traces.Sale{Job: e.Spec.Name(), Site: seller.Site.Site, Time: e.Time, Price: e.Price}, seller, c.tables})
}

// jobEnded has a job that is done pay its last price.
func (c *costs) jobEnded(e *events.JobEnded) {
	if a := c.accountAt(e.Slot); a != nil && a.sales != nil && e.State == entities.Done {
		last := a.sales[len(a.sales)-1]
		last.Paid = last.Price
		c.pay(a, last.Paid)
	}
}

// settle is for when nothing more can be charged.
func (s *sale) settle() {
	s.seller.borne, s.seller.paid = s.seller.borne+s.ListCost, s.seller.paid+s.Paid
	if t := s.tables; t != nil && t.sink.Sale != nil {
		s.RunID = t.runID
		t.check(t.sink.Sale(s.Sale))
	}
}

func (m *market) addEnergy(site string, cost *float64) {
	if cost != nil {
		addTo(&m.site(site).EnergyCost, *cost)
	}
}

func (s *siteAccount) close() {
	unsold := s.listed - s.borne
	if math.Abs(unsold) <= sliver*s.listed { // the same charges, summed in two orders
		unsold = 0
	}
	s.Revenue, s.Expenses = unsold+s.paid, null.OrZero(s.EnergyCost)+null.OrZero(s.RentalCost)
	s.Profit = s.Revenue - s.Expenses
}

// closeSites follows the settling of all sales. The run's cost becomes what was paid.
func (m *market) closeSites(run *traces.Metrics) {
	if run.Cost == nil && m.jobsSold == 0 {
		return
	}
	var revenue, expenses float64
	for _, s := range m.sites {
		s.close()
		revenue, expenses = revenue+s.Revenue, expenses+s.Expenses
		if t := m.tables; t != nil && t.sink.Site != nil {
			s.RunID = t.runID
			t.check(t.sink.Site(s.Site))
		}
	}
	if m.jobsSold > 0 {
		run.JobsSold, run.Cost = new(m.jobsSold), new(max(0, revenue))
	}
	run.Revenue, run.Expenses, run.Profit = new(*run.Cost), &expenses, new(*run.Cost-expenses)
}
