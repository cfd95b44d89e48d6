package studies

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/internal/base/stats"
)

var (
	//go:embed mecp-random.yaml
	mecpRandomScenario string
	//go:embed mecp-wien2k.yaml
	mecpWIEN2KScenario string
)

// mecpMMF is what the paper calls MMF-DVFS.
const mecpMMF = "max-min-energy"

const mecpSource = `Xiao, Hu and Qu, "Energy-aware scheduling policy for data-intensive workflow"`

var mecpPlain, mecpAware = []string{"heft", "cpop"}, []string{"heft-mecp", "cpop-mecp"}

const mecpMMFCaveat = "The paper describes its MMF-DVFS in one sentence. Our reading is max-min-energy."

// An account is a way to bill data access: the metrics of that, and of the total with it.
type account struct{ label, data, total string }

var (
	byEquation5 = account{"equation 5: ", "energy_transfers", "energy_by_transfers"}
	byMeter     = account{"metered: ", "energy_data", "energy"}
	mecpMetrics = []string{"makespan", "energy", "energy_compute", "energy_data", "energy_transfers"}
)

// addTotalByEquation5 adds that metric. Computing and idling are as metered.
func addTotalByEquation5(t *table) {
	total := make([]float64, t.rows)
	for row := range total {
		total[row] = t.metrics[byMeter.total][row] - t.metrics[byMeter.data][row] + t.metrics[byEquation5.data][row]
	}
	t.metrics[byEquation5.total] = total
}

// The tolerances were set before any result was seen. Do not fit them to one.
const (
	mecpClosePercent = 10 // the paper says only that the difference is small
	mecpLongerPoints = 10
)

// mecpRandom judges at 500 tasks, the only size for which the paper shows energy. From a CCR of 5, heft and cpop are
// probably no shorter than their MECP forms because the default store looks only at the write.
//
// The paper finds that MMF-DVFS suits only workflows with little data. Our reading counts data access in choosing
// hosts, and only its idle cores drop to a slower state. The other readings, which we tried afterwards, are
// max-min-energy:rest=never, max-min-energy:idle=false and mmf-dvfs.
func mecpRandom() Study {
	return Study{
		Name:    "mecp-random",
		Summary: "HEFT-MECP and CPOP-MECP against HEFT, CPOP and MMF-DVFS, on random workflows.",
		Source:  mecpSource,
		Caveats: []string{
			"The paper gives only the numbers of clusters and stores. Their sizes, watts and bandwidths are our assumptions.",
			mecpMMFCaveat,
			"Equation 5 charges each transfer its store's busy watts. The meter charges a store once, however many are under way.",
		},
		scenario: mecpRandomScenario,
		metrics:  mecpMetrics,
		claims: func(runs byPart) []Claim {
			addTotalByEquation5(runs[only].table)
			largest := runs[only].where("workload_tasks", "500")
			return slices.Concat(mecpMakespanClaims(largest), mecpRandomEnergyClaims(largest, byEquation5), mecpRandomEnergyClaims(largest, byMeter))
		},
	}
}

func mecpMakespanClaims(runs selection) []Claim {
	at := func(ccr string) selection { return runs.where("workload_ccr", ccr) }
	plain, aware := mecpPlain, mecpAware
	var shorter, nearly, longest []Claim
	for _, ccr := range []string{"0.1", "1", "5", "10"} {
		label := "CCR " + ccr + ": "
		for i, broker := range aware {
			shorter = append(shorter, eachBelow(label, at(ccr), "makespan", plain[i:i+1], aware[i:i+1])...)
			excess := at(ccr).pair("makespan", "broker", broker, plain[i]).lead(higher)
			nearly = append(nearly, inRange(label+broker+" above "+plain[i]+" by", -mecpClosePercent, mecpClosePercent, excess, "%"))
		}
		longest = append(longest, eachBelow(label, at(ccr), "makespan", mecpBrokersBut(mecpMMF), []string{mecpMMF})...)
	}
	return []Claim{
		allOf("heft and cpop are shorter than their MECP forms", shorter),
		allOf("the MECP forms are close behind", nearly),
		allOf("max-min-energy is longest", longest),
		nearPercentage("CCR 0.1: max-min-energy is longer than heft by", 43, at("0.1").pair("makespan", "broker", mecpMMF, "heft").lead(higher), mecpLongerPoints),
	}
}

func mecpRandomEnergyClaims(runs selection, a account) []Claim {
	var lessData, lessEnergy []Claim
	for _, ccr := range []string{"5", "10"} {
		label, at := "CCR "+ccr+": ", runs.where("workload_ccr", ccr)
		lessData = append(lessData, eachBelow(label, at, a.data, mecpAware, mecpPlain)...)
		lessEnergy = append(lessEnergy, eachBelow(label, at, a.total, mecpAware, mecpPlain)...)
	}
	forData := allOf(a.label+"from CCR 5 the MECP forms use less energy for data", lessData)
	if a == byEquation5 {
		forData = forData.notTested("they choose each store to minimise this figure, and the others ignore it")
	}
	return []Claim{
		allOf(a.label+"at CCR 0.1 max-min-energy uses least energy", eachBelow("", runs.where("workload_ccr", "0.1"), a.total, []string{mecpMMF}, mecpBrokersBut(mecpMMF))),
		forData,
		allOf(a.label+"from CCR 5 the MECP forms use less energy", lessEnergy),
	}
}

// mecpWIEN2K has a tie on the ideal network: from the Pentium and Turion hosts, all stores are equally near. So heft
// and cpop write everything to a RAID store of 100 W, where the MECP forms take an iSCSI one of 60 W. With the iSCSI
// stores listed first, heft takes 8.09 MJ at n = 400, and not 10.5; heft-mecp takes 7.87 MJ. The tie leaves eight
// stores idle, so figure 6 is judged on the fair network.
//
// The paper adds that the MECP forms favour the Crusoe cluster, which is not among the claims. Ours do not, as they
// place tasks by finish time and those hosts are the slowest. In three traced draws they put 27% to 28% of the tasks
// there, heft and cpop 32% and 35%, and max-min-energy 66%.
func mecpWIEN2K() Study {
	return Study{
		Name:    "mecp-wien2k",
		Summary: "HEFT-MECP and CPOP-MECP against HEFT, CPOP and MMF-DVFS, on WIEN2k.",
		Source:  mecpSource,
		Caveats: []string{
			"The paper gives no run times, file sizes, cluster sizes or watts, and one bandwidth. The rest are our assumptions.",
			mecpMMFCaveat,
			"Equation 5 charges each transfer its store's busy watts, on the ideal network. The meter charges a store once, on the fair one.",
			"On the ideal network, stores that are equally near go by their order. The brokers without MECP then write all to a RAID store, and most of MECP's saving comes from that.",
		},
		scenario: mecpWIEN2KScenario,
		metrics:  slices.Concat(mecpMetrics, raidColumns, iscsiColumns),
		claims: func(runs byPart) []Claim {
			addTotalByEquation5(runs[only].table)
			ideal, fair := runs[only].where("network", "ideal"), runs[only].where("network", "fair")
			return slices.Concat(mecpWIEN2KClaims(ideal, byEquation5), mecpWIEN2KClaims(fair, byMeter), mecpStoreClaims(fair.where("workload_n", "400")))
		},
	}
}

func mecpWIEN2KClaims(runs selection, a account) []Claim {
	small, large := runs.where("workload_n", "100"), runs.where("workload_n", "400")
	var computing, data []Claim
	for _, broker := range mecpBrokersBut("") {
		computing = append(computing, inRange(broker, 12, 30, runs.where("broker", broker).percentOf("energy_compute", a.total), "%"))
		data = append(data, inRange(broker, 60, 70, large.where("broker", broker).percentOf(a.data, a.total), "%"))
	}
	return []Claim{
		allOf(a.label+"computing is 12–30% of the energy", computing),
		allOf(a.label+"at n = 400 data access is 60–70% of the energy", data),
		allOf(a.label+"at n = 100 heft uses most energy", eachBelow("", small, a.total, mecpBrokersBut("heft"), []string{"heft"})),
		allOf(a.label+"at n = 100 heft-mecp uses least energy", eachBelow("", small, a.total, []string{"heft-mecp"}, mecpBrokersBut("heft-mecp"))),
		allOf(a.label+"at n = 400 the MECP forms use less energy than the rest", eachBelow("", large, a.total, mecpAware, []string{"heft", "cpop", mecpMMF})),
	}
}

func mecpBrokersBut(one string) (others []string) {
	for _, broker := range []string{"heft", "cpop", "heft-mecp", "cpop-mecp", mecpMMF} {
		if broker != one {
			others = append(others, broker)
		}
	}
	return others
}

// eachBelow claims that each of some brokers has a lower mean than each of some others.
func eachBelow(label string, runs selection, metric string, some, others []string) (claims []Claim) {
	for _, broker := range some {
		for _, other := range others {
			claims = append(claims, leads(fmt.Sprintf("%s%s below %s by", label, broker, other), runs.pair(metric, "broker", broker, other), lower))
		}
	}
	return claims
}

// inRange claims that a figure is within the published range.
func inRange(claim string, least, most float64, ours stats.Estimate, unit string) Claim {
	c := measured(claim, text(fmt.Sprintf("%g to %g", least, most)), ours, unit)
	c.Rule = "ours is within the range"
	c.Holds = ours.Mean != nil && least <= *ours.Mean && *ours.Mean <= most
	return c
}

// percentOf estimates the mean of one metric in percent of another.
func (s selection) percentOf(part, whole string) stats.Estimate {
	var percents stats.Sample
	for _, row := range s.rows {
		if percent := stats.Finite(100 * s.table.metrics[part][row] / s.table.metrics[whole][row]); percent != nil {
			percents.Add(s.table.draw(row), *percent)
		}
	}
	return percents.Mean()
}
