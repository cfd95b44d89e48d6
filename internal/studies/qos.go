package studies

import (
	_ "embed"
	"fmt"
)

//go:embed qos.yaml
var qosScenario string

// qos leaves its misses as they are. We found these likely reasons afterwards:
//
//   - Sweep f: the paper's text has QoS times up to 1,000·H, but its figures at H = 3 are below those at H = 1. They
//     fit 100·H. With qos_heterogeneity from 0.3 to 1.1, qos-min-min is within 1.4%, mor within 4% and ror within
//     2.1% at all points. Then min-min is 25% to 31% too good, as elsewhere.
//   - Sweep c: only the first point fails, where 15% of 50 machines is 7.5. With 8 in place of our 7, qos-min-min is
//     within 1%, and mor and ror within 3%.
//   - ror in sweep e: longer ordinary tasks should need more machines, and ours do. The paper's figures do not move
//     with them.
//   - ror in sweeps a and d: unknown. Ours saves more machines than published, most where each has few tasks.
//
// With 75% QoS tasks, qos-min-min gains nothing over min-min.
func qos() Study {
	return Study{
		Name:    "qos",
		Summary: "Min-Min, QoS Min-Min, MOR and ROR, in twelve sweeps over bags of tasks.",
		Source:  `Hsu, Zhan, Fang and Ma, "Towards Improving QoS-Guided Scheduling in Grids", ChinaGrid 2008`,
		Caveats: []string{
			"The paper does not say which machines are of QoS, or how their share is rounded. Ours come first, and we round down.",
		},
		scenario: qosScenario,
		metrics:  []string{"makespan", "hosts_used"},
		claims:   qosClaims,
	}
}

// The tolerance is that of the other studies. Do not fit it to a result.
const qosPercent = 5

// A qosSweep is one of the paper's small tables, with a row for each broker.
type qosSweep struct {
	part, key string
	values    [5]float64
	rows      [][5]float64
}

func qosClaims(runs byPart) (claims []Claim) {
	for _, sweep := range qosMakespans() {
		claims = append(claims, sweep.claims(runs[sweep.part], "makespan", "min-min", "qos-min-min", "mor")...)
	}
	for _, sweep := range qosMachinesUsed() {
		claims = append(claims, sweep.claims(runs[sweep.part], "hosts_used", "qos-min-min", "ror")...)
	}
	return claims
}

// claims are each row's figures, and that each broker is below the one before it.
func (s qosSweep) claims(runs selection, metric string, brokers ...string) (claims []Claim) {
	atEach := func(claim string, at func(label string, runs selection, column int) Claim) {
		var parts []Claim
		for column, value := range s.values {
			parts = append(parts, at(fmt.Sprint(s.key, " ", value), runs.where("workload_"+s.key, fmt.Sprint(value)), column))
		}
		claims = append(claims, allOf(s.part+": "+claim, parts))
	}
	for row, broker := range brokers {
		atEach(metric+" of "+broker, func(label string, runs selection, column int) Claim {
			return nearFigure(label, s.rows[row][column], runs.where("broker", broker).sample(metric).Mean(), qosPercent)
		})
	}
	for i, broker := range brokers[1:] {
		atEach(broker+" below "+brokers[i], func(label string, runs selection, _ int) Claim {
			lead := leads(label+", by", runs.pair(metric, "broker", broker, brokers[i]), lower)
			if brokers[i] == "qos-min-min" {
				return lead.notTested("mor and ror begin with the schedule of qos-min-min, and no step of theirs can make it worse")
			}
			return lead
		})
	}
	return claims
}

// qosMakespans is table 2.
func qosMakespans() []qosSweep {
	return []qosSweep{
		{"2a", "tasks", [5]float64{200, 300, 400, 500, 600}, [][5]float64{
			{978.2, 1299.7, 1631.8, 1954.6, 2287.8},
			{694.6, 917.8, 1119.4, 1359.9, 1560.1},
			{597.3, 815.5, 1017.7, 1254.8, 1458.3},
		}},
		{"2b", "hosts", [5]float64{50, 70, 90, 110, 130}, [][5]float64{
			{1931.5, 1432.2, 1102.1, 985.3, 874.2},
			{1355.7, 938.6, 724.4, 590.6, 508.7},
			{1252.6, 840.8, 633.7, 506.2, 429.4},
		}},
		{"2c", "qos_hosts", [5]float64{0.15, 0.3, 0.45, 0.6, 0.75}, [][5]float64{
			{2470.8, 1319.4, 888.2, 777.6, 650.1},
			{1875.9, 913.6, 596.1, 463.8, 376.4},
			{1767.3, 810.4, 503.5, 394.3, 339.0},
		}},
		{"2d", "qos_tasks", [5]float64{0.15, 0.3, 0.45, 0.6, 0.75}, [][5]float64{
			{879.9, 1380.2, 1801.8, 2217.0, 2610.1},
			{558.4, 915.9, 1245.2, 1580.3, 1900.6},
			{474.2, 817.1, 1145.1, 1478.5, 1800.1},
		}},
		{"2e", "heterogeneity", [5]float64{1, 3, 5, 7, 9}, [][5]float64{
			{1891.9, 1945.1, 1944.6, 1926.1, 1940.1},
			{1356.0, 1346.4, 1346.4, 1354.9, 1357.3},
			{1251.7, 1241.4, 1244.3, 1252.0, 1254.2},
		}},
		{"2f", "qos_heterogeneity", [5]float64{3, 5, 7, 9, 11}, [][5]float64{
			{1392.4, 1553.9, 1724.9, 1871.7, 2037.8},
			{867.5, 1007.8, 1148.2, 1273.2, 1423.1},
			{822.4, 936.2, 1056.7, 1174.3, 1316.7},
		}},
	}
}

// qosMachinesUsed is table 3.
func qosMachinesUsed() []qosSweep {
	return []qosSweep{
		{"3a", "tasks", [5]float64{200, 300, 400, 500, 600}, [][5]float64{
			{100, 100, 100, 100, 100},
			{39.81, 44.18, 46.97, 49.59, 51.17},
		}},
		{"3b", "hosts", [5]float64{50, 70, 90, 110, 130}, [][5]float64{
			{50, 70, 90, 110, 130},
			{26.04, 35.21, 43.65, 50.79, 58.15},
		}},
		{"3c", "qos_hosts", [5]float64{0.15, 0.3, 0.45, 0.6, 0.75}, [][5]float64{
			{50, 50, 50, 50, 50},
			{14.61, 25.94, 35.12, 40.18, 46.5},
		}},
		{"3d", "qos_tasks", [5]float64{0.15, 0.3, 0.45, 0.6, 0.75}, [][5]float64{
			{100, 100, 100, 100, 100},
			{57.74, 52.9, 48.54, 44.71, 41.49},
		}},
		{"3e", "heterogeneity", [5]float64{1, 3, 5, 7, 9}, [][5]float64{
			{100, 100, 100, 100, 100},
			{47.86, 47.51, 47.62, 47.61, 47.28},
		}},
		{"3f", "qos_heterogeneity", [5]float64{3, 5, 7, 9, 11}, [][5]float64{
			{100, 100, 100, 100, 100},
			{54.61, 52.01, 50.64, 48.18, 46.53},
		}},
	}
}
