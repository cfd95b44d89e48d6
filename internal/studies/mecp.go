package studies

import (
	_ "embed"
	"fmt"

	"github.com/gridloom/gridloom/internal/base/stats"
)

var (
	//go:embed mecp-random.yaml
	mecpRandomScenario string
	//go:embed mecp-wien2k.yaml
	mecpWIEN2KScenario string
)

const mecpSource = `Xiao, Hu and Qu, "Energy-aware scheduling policy for data-intensive workflow"`

// The tolerances were set before any result was seen. Do not fit them to one.
const (
	mecpClosePercent = 10 // the paper says only that the difference is small
	mecpLongerPoints = 10
)

func mecpRandom() Study {
	return Study{
		Name:    "mecp-random",
		Summary: "HEFT-MECP and CPOP-MECP against HEFT, CPOP and MMF-DVFS, on random workflows with stores.",
		Source:  mecpSource,
		Caveats: []string{
			"The paper gives only the numbers of clusters and stores. Their sizes, watts and bandwidths are our assumptions.",
			"A store draws its busy watts once, however many transfers are under way; the paper's formula charges each.",
		},
		scenario: mecpRandomScenario,
		metrics:  []string{"makespan", "energy", "energy_data"},
		claims:   func(runs byPart) []Claim { return mecpRandomClaims(runs[only].where("workload_tasks", "500")) },
	}
}

func mecpRandomClaims(runs selection) []Claim {
	at := func(ccr string) selection { return runs.where("workload_ccr", ccr) }
	plain, aware := []string{"heft", "cpop"}, []string{"heft-mecp", "cpop-mecp"}
	var shorter, nearly, longest, lessData, lessEnergy []Claim
	for _, ccr := range []string{"0.1", "1", "5", "10"} {
		label := "CCR " + ccr + ": "
		for i, broker := range aware {
			shorter = append(shorter, eachBelow(label, at(ccr), "makespan", plain[i:i+1], aware[i:i+1])...)
			excess := at(ccr).pair("makespan", "broker", broker, plain[i]).lead(higher)
			nearly = append(nearly, inRange(label+broker+" above "+plain[i]+" by", -mecpClosePercent, mecpClosePercent, excess, "%"))
		}
		longest = append(longest, eachBelow(label, at(ccr), "makespan", mecpBrokersBut("mmf-dvfs"), []string{"mmf-dvfs"})...)
	}
	for _, ccr := range []string{"5", "10"} {
		lessData = append(lessData, eachBelow("CCR "+ccr+": ", at(ccr), "energy_data", aware, plain)...)
		lessEnergy = append(lessEnergy, eachBelow("CCR "+ccr+": ", at(ccr), "energy", aware, plain)...)
	}
	return []Claim{
		allOf("heft and cpop are shorter than their MECP forms", shorter),
		allOf("the MECP forms are close behind", nearly),
		allOf("mmf-dvfs is longest", longest),
		nearPercentage("CCR 0.1: mmf-dvfs is longer than heft by", 43, at("0.1").pair("makespan", "broker", "mmf-dvfs", "heft").lead(higher), mecpLongerPoints),
		allOf("CCR 0.1: mmf-dvfs uses least energy", eachBelow("", at("0.1"), "energy", []string{"mmf-dvfs"}, mecpBrokersBut("mmf-dvfs"))),
		allOf("from CCR 5 the MECP forms use less energy for data", lessData),
		allOf("from CCR 5 the MECP forms use less energy", lessEnergy),
	}
}

func mecpWIEN2K() Study {
	return Study{
		Name:    "mecp-wien2k",
		Summary: "The MECP pair against HEFT, CPOP and MMF-DVFS on WIEN2K, with three clusters and nine stores.",
		Source:  mecpSource,
		Caveats: []string{
			"The paper gives no run times, file sizes, cluster sizes or watts, and one bandwidth. The rest are our assumptions.",
			"A store draws its busy watts once, however many transfers are under way; the paper's formula charges each.",
		},
		scenario: mecpWIEN2KScenario,
		metrics:  []string{"energy", "energy_compute", "energy_data"},
		claims:   func(runs byPart) []Claim { return mecpWIEN2KClaims(runs[only]) },
	}
}

func mecpWIEN2KClaims(runs selection) []Claim {
	small, large := runs.where("workload_n", "100"), runs.where("workload_n", "400")
	var computing, data []Claim
	for _, broker := range mecpBrokersBut("") {
		computing = append(computing, inRange(broker, 12, 30, runs.where("broker", broker).percentOf("energy_compute", "energy"), "%"))
		data = append(data, inRange(broker, 60, 70, large.where("broker", broker).percentOf("energy_data", "energy"), "%"))
	}
	return []Claim{
		allOf("computing is 12–30% of the energy", computing),
		allOf("n = 400: data access is 60–70% of the energy", data),
		allOf("n = 100: heft uses most energy", eachBelow("", small, "energy", mecpBrokersBut("heft"), []string{"heft"})),
		allOf("n = 100: heft-mecp uses least energy", eachBelow("", small, "energy", []string{"heft-mecp"}, mecpBrokersBut("heft-mecp"))),
		allOf("n = 400: the MECP forms use less energy than the rest", eachBelow("", large, "energy", []string{"heft-mecp", "cpop-mecp"}, []string{"heft", "cpop", "mmf-dvfs"})),
	}
}

func mecpBrokersBut(one string) (others []string) {
	for _, broker := range []string{"heft", "cpop", "heft-mecp", "cpop-mecp", "mmf-dvfs"} {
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
