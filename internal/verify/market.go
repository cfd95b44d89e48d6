package verify

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/traces"
)

// A payer bears list prices: a job itself, or the site of one of its sales.
type payer struct {
	job  *job
	sale *traces.Sale // or nil
}

// payerAt returns who bears what the job starts at a time.
func (a *audit) payerAt(j *job, start float64) payer {
	for _, sale := range slices.Backward(a.sales[j]) {
		if sale.Time <= start {
			return payer{j, sale}
		}
	}
	return payer{job: j}
}

// chargeTransfer leaves it open who pays for one that was over at the instant of a sale, as it may have come before that.
func (a *audit) chargeTransfer(t *transfer, costs map[payer]doubt) {
	payers := []payer{a.payerAt(t.job, t.Start)}
	if last := payers[0].sale; last != nil && last.Time == t.Finish {
		payers[0] = a.payerAt(t.job, math.Nextafter(t.Start, -1))
		for _, sale := range a.sales[t.job] {
			if sale.Time == t.Finish {
				payers = append(payers, payer{t.job, sale})
			}
		}
	}
	price := t.price
	if len(payers) > 1 {
		price.least = 0
	}
	for _, p := range payers {
		costs[p] = costs[p].plus(price)
	}
}

// costsByJob returns what each job pays: the list prices that no site bears for it, and what its sales were paid.
func (a *audit) costsByJob() map[*job]doubt {
	costs := map[*job]doubt{}
	for p, cost := range a.listCosts() {
		if p.sale == nil {
			costs[p.job] = cost
		}
	}
	for j, sales := range a.sales {
		for _, sale := range sales {
			costs[j] = costs[j].plus(doubt{sale.Paid, sale.Paid})
		}
	}
	return costs
}

func (a *audit) readSales(rows []traces.Sale) {
	if len(rows) == 0 {
		return
	}
	named, sites := map[string]*job{}, map[string]bool{}
	for _, j := range a.jobs[:a.jobsGiven] {
		named[j.Name()] = j
	}
	for i := range a.hosts {
		sites[a.hosts[i].Site] = true
	}
	a.sales = map[*job][]*traces.Sale{}
	for i := range rows {
		row, j := &rows[i], named[rows[i].Job]
		switch earlier := a.sales[j]; {
		case j == nil || !sites[orEmpty(row.Site)]:
			a.report(Market, "site %q has sold job %q, but the scenario has no such site, or no such job", orEmpty(row.Site), row.Job)
		case !isAmount(row.Price) || !isSpan(j.submit, row.Time) || earlier != nil && row.Time < earlier[len(earlier)-1].Time:
			a.report(Market, "job %q is sold for %v at %v, which is no price, or is before its submit time or its last sale", row.Job, row.Price, row.Time)
		default:
			a.sales[j] = append(earlier, row)
		}
	}
}

// listTotal returns what all hosts charge at list prices, or nil if none has a price.
func (a *audit) listTotal() (total *float64) {
	for i := range a.hosts {
		total = plus(total, a.hosts[i].cost())
	}
	return total
}

// checkSales follows checkJobs, which vouches for the jobs' rows.
func (a *audit) checkSales(jobs []traces.Job) {
	if len(a.sales) == 0 {
		return
	}
	rows := map[string]*traces.Job{}
	for i := range jobs {
		rows[jobs[i].Job] = &jobs[i]
	}
	costs, slack := a.listCosts(), relativeSlack/1000*null.OrZero(a.listTotal())
	for _, j := range a.jobs {
		for i, sale := range a.sales[j] {
			row, due := null.OrZero(rows[sale.Job]), 0.0
			if row.Status == done && i == len(a.sales[j])-1 {
				due = sale.Price
			}
			if sale.Paid != due {
				a.report(Market, "job %q is %s and has paid %v for sale %d of %d, but owes %v", sale.Job, row.Status, sale.Paid, i+1, len(a.sales[j]), due)
			}
			if row.Finish != nil && sale.Time > *row.Finish {
				a.report(Market, "job %q is sold at %v, but had ended at %v", sale.Job, sale.Time, *row.Finish)
			}
			if want := costs[payer{j, sale}]; !want.admits(sale.ListCost, slack) {
				a.report(Market, "the sale of job %q at %v has list_cost %v, but its cores, transfers and rent make that %v", sale.Job, sale.Time, sale.ListCost, want)
			}
		}
	}
}

// A ledger is what the other tables make of a site's accounts.
type ledger struct {
	sales    int64
	revenue  float64
	turnover float64 // the sizes of the terms of that, which bound its rounding
	rent     *float64
	bill     bill
}

func (l *ledger) earn(amount float64) {
	l.revenue, l.turnover = l.revenue+amount, l.turnover+math.Abs(amount)
}

func (a *audit) ledgers() (bySite map[string]*ledger, names []string) {
	bySite = map[string]*ledger{}
	of := func(site string) *ledger {
		if bySite[site] == nil {
			bySite[site], names = new(ledger), append(names, site)
		}
		return bySite[site]
	}
	for i := range a.hosts {
		h, l := &a.hosts[i], of(a.hosts[i].Site)
		l.earn(null.OrZero(h.cost()))
		l.bill.add(h.bill)
		l.rent = plus(l.rent, h.rent())
	}
	for i := range a.stores {
		if s := &a.stores[i]; s.bill.cost.amount != nil {
			of(s.Site).bill.add(s.bill)
		}
	}
	for _, j := range a.jobs {
		for _, sale := range a.sales[j] {
			l := of(orEmpty(sale.Site))
			l.sales++
			l.earn(sale.Paid)
			l.earn(-sale.ListCost)
		}
	}
	return bySite, names
}

// checkMarket checks the run's cost, and the sites table. Results of the first release have no such table, nor a count of jobs.
func (a *audit) checkMarket(run *traces.Metrics, detail *traces.Detail) {
	a.checkSales(detail.Jobs)
	a.compareCount("jobs_sold", run.JobsSold, onlyIf(len(a.sales) > 0, int64(len(a.sales))))
	ledgers, names := a.ledgers()
	var total ledger
	for _, name := range names {
		total.revenue, total.turnover = total.revenue+ledgers[name].revenue, total.turnover+ledgers[name].turnover
	}
	hasCost := len(a.sales) > 0 || a.listTotal() != nil
	if want := onlyIf(hasCost, total.revenue); differsOrNull(run.Cost, want, relativeSlack*total.turnover) {
		chargesVMs := slices.ContainsFunc(a.hosts, func(h host) bool { return h.chargesVMs() })
		a.reportSince(costsOfVMs.onlyIf(chargesVMs), Figures, "cost is %s, but the detail tables make it %s", figure(run.Cost), figure(want))
	}
	if !hasCost || run.Jobs == nil {
		clear(ledgers)
	}
	for i := range detail.Sites {
		name := orEmpty(detail.Sites[i].Site)
		if l := ledgers[name]; l != nil {
			a.checkSite(&detail.Sites[i], l)
		} else {
			a.report(Market, "site %q has a second row, or has no accounts", name)
		}
		delete(ledgers, name)
	}
	for _, name := range names {
		if ledgers[name] != nil {
			a.report(Market, "site %q has no row in the sites table", name)
		}
	}
}

func (a *audit) checkSite(row *traces.Site, l *ledger) {
	energy, slack := l.bill.cost, relativeSlack*l.turnover
	expenses := null.OrZero(row.EnergyCost) + null.OrZero(row.RentalCost)
	for _, c := range []struct {
		column    string
		got, want *float64
		slack     float64
	}{
		{"sales", asFloat(&row.Sales), asFloat(&l.sales), 0},
		{"revenue", &row.Revenue, &l.revenue, slack},
		{"energy_cost", row.EnergyCost, energy.amount, energy.slack},
		{"rental_cost", row.RentalCost, l.rent, 0},
		{"expenses", &row.Expenses, &expenses, 0},
		{"profit", &row.Profit, new(row.Revenue - row.Expenses), 0},
	} {
		if differsOrNull(c.got, c.want, c.slack) {
			a.report(Market, "site %q has %s %s, but that should be %s", orEmpty(row.Site), c.column, figure(c.got), figure(c.want))
		}
	}
}

// checkAccountsPossible holds the totals of the sites to the run's other figures.
func (a *audit) checkAccountsPossible(m *traces.Metrics) {
	if m.Jobs == nil {
		return
	}
	a.checkBound(Figures, bound{"jobs_sold", asFloat(m.JobsSold), 1, float64(*m.Jobs)})
	energy, rent := null.OrZero(m.EnergyCost), null.OrZero(m.RentalCost)
	slack := relativeSlack * (math.Abs(energy) + rent + null.OrZero(m.Cost))
	if differsOrNull(m.Revenue, m.Cost, 0) || differsOrNull(m.Expenses, onlyIf(m.Cost != nil, energy+rent), slack) ||
		differsOrNull(m.Profit, onlyIf(m.Cost != nil, null.OrZero(m.Cost)-energy-rent), slack) {
		a.report(Figures, "revenue, expenses and profit are %s, %s and %s, but cost is %s, energy_cost %s and rental_cost %s",
			figure(m.Revenue), figure(m.Expenses), figure(m.Profit), figure(m.Cost), figure(m.EnergyCost), figure(m.RentalCost))
	}
}
