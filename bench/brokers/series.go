package main

import (
	"fmt"
	"strings"
)

// A workload is a scenario that can be had in any size n.
type workload struct {
	name     string
	scenario func(n int) string
}

// A series is brokers that share a workload, its usual size, and the growth that their rules need.
type series struct {
	brokers string
	workload
	size  int
	needs string
}

func sized(name, format string) workload {
	return workload{name, func(n int) string { return fmt.Sprintf(format, n) }}
}

// mixed returns a platform of four kinds of host, with so many of each.
func mixed(count int, keys string) string {
	var kinds []string
	for speed := 1; speed <= 4; speed++ {
		kinds = append(kinds, fmt.Sprintf("{name: k%d-, count: %d, speed: %dGf, %s}", speed, count, speed, keys))
	}
	return "platform: {bandwidth: 1Gbps, hosts: [" + strings.Join(kinds, ", ") + "]}\n"
}

const (
	poweredHosts = `{name: p, count: 16, tags: [all], cpu: pentium-m}, {name: t, count: 16, tags: [all], cpu: turion-mt34}`
	stores       = `stores: [{name: quick, power: {idle: 24, busy: 40}, bandwidth_to: {all: 1Gbps}}, {name: frugal, power: {idle: 6, busy: 10}, bandwidth_to: {all: 400Mbps}}]`
	rented       = "platform: {bandwidth: 1Gbps, hosts: [{name: s, count: 50, speed: 1Gf, rental: {price: 1, billing: 1h}}, {name: f, count: 50, speed: 3Gf, rental: {price: 4, billing: 1h}}]}\n"
	graph        = "network: ideal\nworkload: {use: random-dag, tasks: %d}\n"
	// The jobs keep 128 hosts busy at an interval of 77 s.
	queue = "workload: {use: batch-jobs, jobs: %d, hosts: 128, min_nodes: 1, max_nodes: 32, mean_time: 600, interval: "
)

func allSeries() []series { return append(append(bagSeries(), workflowSeries()...), otherSeries()...) }

func bagSeries() []series {
	bag := sized("bag of n on 1,000 hosts", mixed(250, "cores: 1")+"workload: {use: bag, tasks: %d}")
	qos := sized("QoS bag of n on 1,000 hosts", "workload: {use: qos, tasks: %d, hosts: 1000}")
	etc := sized("Braun matrix of n × 16", "workload: {use: etc, tasks: %d}")
	stream := workload{"stream of 10n on n hosts", func(n int) string {
		return mixed(n/4, "cores: 1") + fmt.Sprintf("workload: {use: bag, tasks: %d, interval: %g}", 10*n, 400/float64(n))
	}}
	return []series{
		{"round-robin random olb lad met", bag, 30000, "n"},
		{"mct min-min qos-min-min max-min", bag, 5000, "n"},
		{"dbc", bag, 600, "n"},
		{"sufferage", bag, 500, "n²"},
		{"olb met mct min-min qos-min-min", qos, 1200, "n"},
		{"max-min sufferage", qos, 700, "n²"},
		{"mor ror", etc, 2500, "n², up to its evaluations"},
		{"hill-climb", etc, 100, "n³, up to its evaluations"},
		{"pso ga", etc, 1000, "n"},
		{"round-robin random olb lad", stream, 2400, "n log n"},
		{"fcfs easy conservative", stream, 1200, "n log n"},
		{"mct heft", stream, 140, "n²"},
	}
}

func workflowSeries() []series {
	dag := sized("random DAG of n on 32 hosts", mixed(8, "cores: 1")+graph)
	wide := sized("fork-join of width n on 32 hosts", mixed(8, "cores: 1")+"network: ideal\nworkload: {use: fork-join, width: %d, stages: 2}")
	powered := sized("random DAG of n, with P-states", "platform: {bandwidth: 1Gbps, hosts: ["+poweredHosts+"]}\n"+graph)
	stored := sized("random DAG of n, with stores", "platform: {hosts: ["+poweredHosts+"], "+stores+"}\n"+graph)
	return []series{
		{"heft cpop peft lmt mct olb easy", dag, 8000, "n"},
		{"heft:book_links=true hets hdbs", dag, 1200, "n"},
		{"dls min-min", dag, 3000, "n log n"},
		{"ldbs max-min sufferage", dag, 700, "n × width"},
		{"heft cpop peft lmt", wide, 3000, "n"},
		{"hets hdbs", wide, 800, "n"},
		{"dls min-min", wide, 1500, "n log n"},
		{"ldbs max-min sufferage", wide, 120, "n²"},
		{"pick-site", sized("random DAG of n on metacentrum", "platform: {use: metacentrum, bandwidth: 1Gbps}\n"+graph), 1800, "n"},
		{"refine", dag, 100, "n"},
		{"ecs mmf-dvfs:base=heft", powered, 2000, "n"},
		{"heft-mecp cpop-mecp", stored, 4000, "n"},
		{"ic-pcp", sized("random DAG of n on 100 rented VMs", rented+graph), 400, "n²"},
	}
}

func otherSeries() []series {
	blocks := sized("n blocks on n hosts", "network: ideal\nplatform: {use: clusters, sizes: [10], total: %d, between: 20, variance: 150}\nworkload: {use: refinement, k: 16}")
	array := sized("array on n hosts", "network: exclusive\nplatform: {use: clusters, sizes: [10], total: %d, within: 1, between: 5}\nworkload: {use: redistribution, elements: 1000000}")
	broadcast := sized("broadcast to n hosts", "network: exclusive\nplatform: {use: switched, count: %d}\nworkload: broadcast")
	matrix := workload{"matrix product on n hosts", func(n int) string { return mixed(n/4, "cores: 1") + "workload: {use: matmul, n: 100000}" }}
	vms := sized("a day of n VMs on n hosts", "network: ideal\nplatform: {use: planetlab-hosts, count: %[1]d}\nworkload: {use: planetlab-like, count: %[1]d}")
	return []series{
		{"fcfs easy conservative priority:order=wfp3,backfill=true srpt las edf drf work-stealing delay-scheduling", sized("n jobs at load 0.8", queue+"96}"), 8000, "n"},
		{"fcfs sjf ljf easy conservative fair-share priority srpt drf", sized("n jobs at load 2", queue+"38}"), 5000, "n log n"},
		{"conservative", sized("n jobs at load 2, that end early", "noise: 0.3\n"+queue+"38}"), 300, "n² moves"},
		{"conservative", sized("bag of n on 32 hosts, with overruns", "noise: 0.3\n"+mixed(8, "cores: 1")+"workload: {use: bag, tasks: %d}"), 100, "n² moves"},
		{"pso-hc", sized("n jobs at once", "workload: {use: batch-jobs, jobs: %d}"), 200, "n, up to its moves"},
		{"two-level", sized("stream of n on metacentrum", "workload: {use: bag, tasks: %d, interval: 1}"), 2500, "n"},
		{"autoscale", sized("stream of n on 100 rented VMs", rented+"workload: {use: bag, tasks: %d, interval: 5}"), 5000, "n"},
		{"in-order node-replacement", blocks, 500, "n"},
		{"gr dcr hungarian", blocks, 170, "n² to n³"},
		{"tpdr sdsh", array, 1000, "n"},
		{"flat", broadcast, 2000, "n"},
		{"binomial pipeline", broadcast, 700, "n"},
		{"fnf fef ecef labs", broadcast, 220, "n²"},
		{"lookahead", broadcast, 150, "n² to n³"},
		{"equal-split adaptive-split", matrix, 1000, "n"},
		{"proportional-split", matrix, 8000, "n"},
		{"first-fit best-fit worst-fit", vms, 700, "n²"},
		{"consolidate", vms, 150, "n²"},
	}
}
