package verify_test

import (
	"testing"

	"github.com/gridloom/gridloom/internal/verify"
)

// Site a wins the job at 20, works on it for 4 s and fails. Then b sells it for 40, and draws 1 kWh at 3.
const resold = `
broker: auction
platform:
  hosts:
    - {name: a, site: a, speed: 1, price: 3600}
    - {name: b, site: b, speed: 1, price: 7200, power: {idle: 0, busy: 360000}, electricity_price: 3}
    - {name: c, site: c, speed: 1, price: 14400}
workload: {tasks: [{id: A, work: 10}]}
failures: [{host: a, at: 4}]
`

func TestForgedAccounts(t *testing.T) {
	catchAll(t, simulated(t, resold), []forgery{
		{verify.Market, "has paid 20 for sale 1 of 2, but owes 0", func(tr *trace) { tr.Sales[0].Paid = 20 }},
		{verify.Market, "has paid 40 for sale 2 of 2, but owes 41", func(tr *trace) { tr.Sales[1].Price++ }},
		{verify.Market, "list_cost 5, but", func(tr *trace) { tr.Sales[0].ListCost++ }},
		{verify.Market, "no such site", func(tr *trace) { tr.Sales[0].Site = new("z") }},
		{verify.Market, "which is no price", func(tr *trace) { tr.Sales[0].Price = -1 }},
		{verify.Market, "had ended at 14", func(tr *trace) { tr.Sales[1].Time = 15 }},
		{verify.Market, `"b" has revenue 41`, func(tr *trace) { tr.Sites[1].Revenue++ }},
		{verify.Market, `"b" has energy_cost null`, func(tr *trace) { tr.Sites[1].EnergyCost = nil }},
		{verify.Market, `"b" has profit 40, but that should be 37`, func(tr *trace) { tr.Sites[1].Profit = 40 }},
		{verify.Market, `"a" has sales 0`, func(tr *trace) { tr.Sites[0].Sales = 0 }},
		{verify.Market, `"c" has no row`, func(tr *trace) { tr.Sites = tr.Sites[:2] }},
		{verify.Market, "a second row", func(tr *trace) { tr.Sites = append(tr.Sites, tr.Sites[0]) }},
		{verify.Jobs, "cost 24, but", func(tr *trace) { *tr.job("A").Cost = 24 }},
		{verify.Figures, "cost is 24, but the detail tables make it 40", func(tr *trace) { *tr.Cost = 24 }},
		{verify.Figures, "jobs_sold is null", func(tr *trace) { tr.JobsSold = nil }},
		{verify.Figures, "and profit are 40, 3 and 38", func(tr *trace) { *tr.Profit++ }},
	})
}
