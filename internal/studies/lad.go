package studies

import (
	_ "embed"
	"fmt"

	"github.com/gridloom/gridloom/internal/base/stats"
)

//go:embed lad.yaml
var ladScenario string

// lad has the paper's watts, gigabit link and batches of 1,000 frames. The paper counts the sender too, so its ranks
// 2 to 8 are our 1 to 7 receivers. We assume that all work is the receiver's, and takes twice as long at half the
// frequency. A gap is the least time between two frames of one receiver, and ondemand samples every 10 ms. The work
// for a frame is fitted by least squares. Polling was added after the energies came out too low, and has no figure to
// fit.
//
// By its rule, at rank 8 with 1,460 bytes, lad gives a near receiver 155 batches and a far one 59. It takes 5.7 s and
// 901 J, against 9.5 s and 1,507 J by round robin.
//
// The paper says that LAD saves 200 to 600 J. Its own tables have that for 19 of the 48 settings across machines, and
// means of 92, 184 and 225 J for the three sizes.
func lad() Study {
	return Study{
		Name:    "lad",
		Summary: "Load-aware dispatch against three governors, for an MPI program on two machines.",
		Source:  `Hsu and Chen, "Power Consumption Optimization of MPI Programs on Multi-Core Clusters", InfoScale 2009`,
		Caveats: []string{
			"The paper gives no work for a frame. Ours is fitted to its times under performance without gaps; the rest is predicted.",
			"Its times grow with the receivers, so we take each to get 100,000 frames, one batch at a time.",
			"Ranks poll while they wait. The claims on lad are for the ranks that span both machines, in two readings.",
			`"By its rule" has seven batches under way, so that loads differ. Those runs are shorter than the paper's.`,
			`"By sleeping" has receivers that sleep, as in the paper's listing, and one batch under way. The rule then has no choice.`,
		},
		scenario: ladScenario,
		metrics:  []string{"makespan", "energy"},
		claims:   ladClaims,
	}
}

// The tolerances were set before any result was seen. Do not fit them to one.
const (
	ladExactPercent = 0.01 // the figures have four digits
	ladPercent      = 15   // the paper's own neighbouring rows differ by as much
)

// A ladRow is one line of the paper's tables, by the number of receivers from 1 to 7.
type ladRow [7]float64

// ladLocal receivers share the sender's machine.
const ladLocal = 3

// A ladTable is the paper's rows for one size of frame; without gaps, but for paced.
type ladTable struct {
	part                                         string
	performance, paced, powersave, ondemand, lad ladRow // seconds
	ondemandEnergy, ladEnergy                    ladRow
}

func ladClaims(runs byPart) []Claim {
	fixed := func(governor, work string) stats.Estimate {
		return runs["fixed"].where("platform_governor", governor).where("workload_tasks_t_work", work).sample("energy").Mean()
	}
	const derived = "the watts were derived from these two figures"
	claims := []Claim{
		nearFigure("joules of 6.262 s under performance", 994.1, fixed("performance", "14402600000"), ladExactPercent).notTested(derived),
		nearFigure("joules of 9.984 s under powersave", 712.9, fixed("powersave", "11481600000"), ladExactPercent).notTested(derived),
	}
	for _, table := range ladTables() {
		claims = append(claims, table.claims(runs[table.part])...)
	}
	return claims
}

// A ladSetting is one way to run the paper's program.
type ladSetting struct{ governor, broker, polling, window string }

func (s ladSetting) of(runs selection) selection {
	return runs.where("platform_governor", s.governor).where("broker", s.broker).where("workload_polling", s.polling).where("workload_window", s.window)
}

func (t ladTable) claims(runs selection) []Claim {
	plain := func(governor string) selection { return ladSetting{governor, "round-robin", "all", "1"}.of(runs) }
	ondemand, asListed := plain("ondemand"), ladSetting{"ondemand", "lad", "sender", "1"}.of(runs)
	inTurn, byLoad := ladSetting{"ondemand", "round-robin", "all", "7"}.of(runs), ladSetting{"ondemand", "lad", "all", "7"}.of(runs)
	row := func(name, metric string, runs selection, gap string, published ladRow) Claim {
		var parts []Claim
		for i, figure := range published {
			ours := runs.where("workload_gap", gap).where("workload_receivers", fmt.Sprint(i+1)).sample(metric).Mean()
			parts = append(parts, nearFigure(fmt.Sprint("rank ", i+2), figure, ours, ladPercent))
		}
		return allOf(t.part+": "+name, parts)
	}
	saves := func(reading string, lad, baseline selection) Claim {
		return inRange(t.part+": "+reading+", lad saves", 200, 600, ladExcess("energy", baseline, lad), "J")
	}
	isLonger := func(reading string, lad, baseline selection) Claim {
		return inRange(t.part+": "+reading+", lad is longer by", 0, 4, ladExcess("makespan", lad, baseline), "s")
	}
	const byRule, bySleep = "by its rule", "by sleeping"
	return []Claim{
		row("seconds under performance", "makespan", plain("performance"), "0", t.performance).notTested("the work for a frame is fitted to this row"),
		row("the same with gaps of 20 µs", "makespan", plain("performance"), "0.00002", t.paced),
		row("seconds under powersave", "makespan", plain("powersave"), "0", t.powersave),
		row("seconds under ondemand", "makespan", ondemand, "0", t.ondemand),
		row("joules under ondemand", "energy", ondemand, "0", t.ondemandEnergy),
		saves(byRule, byLoad, inTurn), isLonger(byRule, byLoad, inTurn),
		saves(bySleep, asListed, ondemand), isLonger(bySleep, asListed, ondemand),
		row(bySleep+", seconds of lad", "makespan", asListed, "0", t.lad),
		row(bySleep+", joules of lad", "energy", asListed, "0", t.ladEnergy),
	}
}

// ladExcess is by how much a metric of some runs exceeds that of others with the same receivers and
// gap, where frames cross the network.
func ladExcess(metric string, first, second selection) stats.Estimate {
	var excess stats.Sample
	for receivers := ladLocal + 1; receivers <= len(ladRow{}); receivers++ {
		for _, gap := range first.levels("workload_gap") {
			mean := func(runs selection) *float64 {
				return runs.where("workload_receivers", fmt.Sprint(receivers)).where("workload_gap", gap.String()).sample(metric).Mean().Mean
			}
			if x, y := mean(first), mean(second); x != nil && y != nil {
				excess.Add(0, stats.Pair{Value: *x, Baseline: *y}.Difference()) // nothing is drawn
			}
		}
	}
	return excess.Mean()
}

// ladTables is from tables 4 to 9.
func ladTables() []ladTable {
	return []ladTable{
		{
			part:           "bytes-1",
			performance:    ladRow{0.160, 0.333, 0.501, 6.262, 10.646, 15.072, 18.630},
			paced:          ladRow{3.251, 3.229, 3.216, 6.924, 11.083, 15.603, 19.032},
			powersave:      ladRow{0.285, 0.576, 0.909, 9.984, 16.537, 23.151, 28.976},
			ondemand:       ladRow{0.216, 0.372, 0.531, 6.625, 11.388, 16.025, 18.664},
			lad:            ladRow{0.288, 0.577, 0.918, 7.182, 12.018, 16.699, 19.524},
			ondemandEnergy: ladRow{15.422, 26.561, 43.711, 807.412, 1516.140, 2220.892, 2926.660},
			ladEnergy:      ladRow{20.563, 41.198, 95.615, 776.907, 1475.156, 2291.333, 2901.684},
		},
		{
			part:           "bytes-1460",
			performance:    ladRow{0.353, 0.525, 0.721, 8.969, 12.421, 17.518, 25.286},
			paced:          ladRow{3.330, 3.281, 3.245, 14.031, 12.760, 17.835, 24.511},
			powersave:      ladRow{0.621, 0.913, 1.254, 11.391, 18.925, 25.933, 31.738},
			ondemand:       ladRow{0.408, 0.548, 0.738, 7.769, 13.033, 18.427, 24.356},
			lad:            ladRow{0.630, 0.940, 1.271, 10.855, 16.063, 21.985, 24.732},
			ondemandEnergy: ladRow{33.586, 39.127, 52.693, 945.259, 1645.667, 2710.100, 3839.306},
			ladEnergy:      ladRow{44.982, 87.644, 123.505, 1028.737, 1705.181, 2431.432, 3650.212},
		},
		{
			part:           "bytes-8000",
			performance:    ladRow{1.220, 1.409, 1.597, 11.158, 20.343, 26.952, 31.241},
			paced:          ladRow{3.824, 3.753, 3.732, 11.247, 21.604, 27.513, 33.178},
			powersave:      ladRow{2.333, 2.619, 2.812, 16.480, 27.429, 34.139, 38.755},
			ondemand:       ladRow{1.274, 1.464, 1.610, 10.648, 22.022, 27.752, 31.210},
			lad:            ladRow{1.917, 2.125, 2.200, 12.242, 23.169, 28.553, 33.991},
			ondemandEnergy: ladRow{107.866, 147.418, 185.271, 1320.356, 2877.695, 4069.769, 4903.488},
			ladEnergy:      ladRow{167.818, 201.826, 224.777, 1355.342, 2522.337, 3977.022, 4695.212},
		},
	}
}
