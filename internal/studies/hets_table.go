package studies

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/base/stats"
)

// hetsBrokers are in the published order, best first.
var hetsBrokers = []string{"hets", "heft", "cpop", "ldbs", "hdbs", "lmt"}

// hetsTable is the paper's table 1: the graphs on which the first broker's makespan is better than the second's,
// equal and worse. Its other half mirrors this one.
var hetsTable = map[[2]string][3]int{
	{"hets", "heft"}: {20657, 197, 3146},
	{"hets", "cpop"}: {22153, 378, 1469},
	{"hets", "ldbs"}: {21092, 575, 2333},
	{"hets", "hdbs"}: {21671, 684, 1645},
	{"hets", "lmt"}:  {23776, 114, 110},
	{"heft", "cpop"}: {19067, 601, 4332},
	{"heft", "ldbs"}: {13912, 623, 9465},
	{"heft", "hdbs"}: {17167, 454, 6379},
	{"heft", "lmt"}:  {21939, 362, 1699},
	{"cpop", "ldbs"}: {12716, 513, 10771},
	{"cpop", "hdbs"}: {16043, 458, 7499},
	{"cpop", "lmt"}:  {21508, 340, 2152},
	{"ldbs", "hdbs"}: {14988, 719, 8293},
	{"ldbs", "lmt"}:  {16748, 613, 6639},
	{"hdbs", "lmt"}:  {13480, 459, 10061},
}

func hetsTally(broker, rival string) [3]int {
	tally, listed := hetsTable[[2]string{broker, rival}]
	if !listed {
		tally = hetsTable[[2]string{rival, broker}]
		slices.Reverse(tally[:])
	}
	return tally
}

// hetsTableClaims has a claim for each pair, for each broker's totals, and for the order of those.
func hetsTableClaims(runs selection) []Claim {
	var byPair, totals []Claim
	for i, broker := range hetsBrokers {
		var published [3]int
		var all pairs
		for k, rival := range hetsBrokers {
			if k == i {
				continue
			}
			tally, p := hetsTally(broker, rival), runs.pair("makespan", "broker", broker, rival)
			if k > i {
				byPair = append(byPair, nearTally(broker+" against "+rival, tally, p, hetsTallyPoints))
			}
			for outcome, graphs := range tally {
				published[outcome] += graphs
			}
			all = pairs{append(all.first, p.first...), append(all.second, p.second...), append(all.draws, p.draws...)}
		}
		totals = append(totals, nearTally(broker+" against all", published, all, hetsTallyPoints))
	}
	return slices.Concat(byPair, totals, []Claim{inOrder("order by wins", runs, rivalsBeaten, higher, hetsBrokers)})
}

// rivalsBeaten is the metric that [countRivalsBeaten] adds.
const rivalsBeaten = "rivals_beaten"

// countRivalsBeaten gives each run the number of brokers that took longer on its graph, unless some have no run there.
func countRivalsBeaten(t *table) {
	makespans, broker := t.metrics["makespan"], t.factor("broker")
	byGraph := map[int64][]float64{}
	for row, makespan := range makespans {
		graph := t.instance(row, broker)
		byGraph[graph] = append(byGraph[graph], makespan)
	}
	t.metrics[rivalsBeaten] = make([]float64, t.rows)
	for row, makespan := range makespans {
		all, beaten := byGraph[t.instance(row, broker)], 0.0
		for _, other := range all {
			if stats.Compare(makespan, other) < 0 {
				beaten++
			}
		}
		if len(all) < len(hetsBrokers) {
			beaten = math.NaN()
		}
		t.metrics[rivalsBeaten][row] = beaten
	}
}
