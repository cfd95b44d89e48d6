package studies

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"
)

var raidColumns, iscsiColumns = storeColumns("raid", 2), storeColumns("iscsi", 7)

func storeColumns(name string, count int) (columns []string) {
	for i := range count {
		columns = append(columns, fmt.Sprintf("store_%s%d_utilization", name, i+1))
	}
	return columns
}

// mecpStoreClaims are what the paper reads from its figure 6, the utilisation of each store.
// The spread of a run is the standard deviation of those over their mean.
func mecpStoreClaims(runs selection) []Claim {
	const spread = "store_spread"
	t := runs.table
	cells := func(row int, columns []string) (values []float64) {
		for _, column := range columns {
			values = append(values, t.metrics[column][row])
		}
		return values
	}
	t.metrics[spread] = make([]float64, t.rows)
	for row := range t.rows {
		mean, deviation := stat.PopMeanStdDev(cells(row, slices.Concat(raidColumns, iscsiColumns)), nil)
		t.metrics[spread][row] = deviation / mean
	}
	var busier []Claim
	for _, broker := range mecpAware {
		var p pairs
		for _, row := range runs.where("broker", broker).rows {
			if t.metrics[spread][row] >= 0 { // or some store has no figure
				p.first, p.second = append(p.first, stat.Mean(cells(row, raidColumns), nil)), append(p.second, stat.Mean(cells(row, iscsiColumns), nil))
				p.draws = append(p.draws, t.draw(row))
			}
		}
		busier = append(busier, leads(broker+": RAID above iSCSI by", p, higher))
	}
	return []Claim{
		allOf("figure 6: max-min-energy and cpop use the stores most evenly", eachBelow("spread of ", runs, spread, []string{mecpMMF, "cpop"}, []string{"heft", "heft-mecp", "cpop-mecp"})),
		allOf("figure 6: the MECP forms keep the RAID stores busiest", busier),
	}
}
