package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A workload is a scenario that can be had in any size n.
type workload struct {
	name     string
	scenario func(n int) string
	list     func(n int) string // the text of list.csv, if the scenario names that
	timed    command
}

// A command is what is timed.
type command int

const (
	plainRun command = iota
	runWithTables
	verifyTables
)

// A growth is how the work of a rule rises with n, and the most that 10n may cost beside n.
type growth struct {
	formula string
	most    float64
}

var (
	linear   = growth{"n", 15}
	nLogN    = growth{"n log n", 15}
	withSize = growth{"n log n, as the hosts grow too", 25}
)

// power is the growth of a rule that itself needs n to that power. It gets the same margin as a linear one.
func power(exponent float64, formula string) growth {
	return growth{formula, 1.5 * math.Pow(10, exponent)}
}

// A series is brokers that share a workload, its usual size, and the growth that their rules need.
type series struct {
	brokers string
	workload
	size  int
	needs growth
}

func sized(name, format string) workload {
	return grown(name, func(n int) string { return fmt.Sprintf(format, n) })
}

func grown(name string, scenario func(n int) string) workload {
	return workload{name: name, scenario: scenario}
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

func allSeries() []series {
	return slices.Concat(bagSeries(), streamSeries(), workflowSeries(), queueSeries(), otherSeries(), featureSeries())
}

func bagSeries() []series {
	bag := sized("bag of n on 1,000 hosts", mixed(250, "cores: 1")+"workload: {use: bag, tasks: %d}")
	qos := sized("QoS bag of n on 1,000 hosts", "workload: {use: qos, tasks: %d, hosts: 1000}")
	etc := sized("Braun matrix of n × 16", "workload: {use: etc, tasks: %d}")
	return []series{
		{"round-robin random olb lad met", bag, 30000, linear},
		{"mct min-min qos-min-min max-min", bag, 5000, linear},
		{"dbc", bag, 600, linear},
		{"sufferage", bag, 500, power(2, "n²")},
		{"olb met mct min-min qos-min-min", qos, 1200, linear},
		{"max-min sufferage", qos, 700, power(2, "n²")},
		{"mor ror", etc, 2500, power(2, "n², up to its evaluations")},
		{"hill-climb", etc, 100, power(3, "n³, up to its evaluations")},
		{"pso ga", etc, 1000, linear},
	}
}

// stream returns 10n tasks that keep n hosts, of 2.5 Gf on average, 55% busy.
func stream(n int) string {
	return fmt.Sprintf("workload: {use: bag, tasks: %d, interval: %g}\n", 10*n, 400/float64(n))
}

func streamSeries() []series {
	onHosts := grown("stream of 10n on n hosts", func(n int) string { return mixed(n/4, "cores: 1") + stream(n) })
	graphs := sized("stream of n DAGs on 32 hosts", mixed(8, "cores: 1")+"workload: {use: random-dag, tasks: 20, ccr: 0.1, jobs: %d, interval: 100}")
	return []series{
		{"round-robin random olb lad", onHosts, 2400, withSize},
		{"fcfs easy conservative srpt pack work-stealing", onHosts, 1000, withSize},
		{"mct heft", onHosts, 1000, withSize},
		{"met min-min qos-min-min max-min sufferage cpop peft dls lmt", onHosts, 500, withSize},
		{"heft cpop peft min-min olb easy", graphs, 200, linear},
	}
}

func workflowSeries() []series {
	dag := sized("random DAG of n on 32 hosts", mixed(8, "cores: 1")+graph)
	wide := sized("fork-join of width n on 32 hosts", mixed(8, "cores: 1")+"network: ideal\nworkload: {use: fork-join, width: %d, stages: 2}")
	powered := sized("random DAG of n, with P-states", "platform: {bandwidth: 1Gbps, hosts: ["+poweredHosts+"]}\n"+graph)
	stored := sized("random DAG of n, with stores", "platform: {hosts: ["+poweredHosts+"], "+stores+"}\n"+graph)
	return []series{
		{"heft cpop peft lmt mct olb easy", dag, 8000, linear},
		{"heft:book_links=true hets hdbs", dag, 1200, linear},
		{"dls min-min", dag, 3000, nLogN},
		{"ldbs max-min sufferage", dag, 700, power(1.5, "n × width")},
		{"heft cpop peft lmt", wide, 3000, linear},
		{"hets hdbs", wide, 800, linear},
		{"dls min-min", wide, 1500, nLogN},
		{"ldbs max-min sufferage", wide, 120, power(2, "n²")},
		{"pick-site", sized("random DAG of n on metacentrum", "platform: {use: metacentrum, bandwidth: 1Gbps}\n"+graph), 1800, linear},
		{"refine", dag, 100, linear},
		{"ecs mmf-dvfs:base=heft", powered, 2000, linear},
		{"max-min-energy", powered, 200, power(1.5, "n × width")},
		{"heft-mecp cpop-mecp", stored, 4000, linear},
		{"ic-pcp", sized("random DAG of n on 100 rented VMs", rented+graph), 400, power(2, "n²")},
	}
}

func queueSeries() []series {
	bag := sized("bag of n on 100 hosts", mixed(25, "cores: 1")+"workload: {use: bag, tasks: %d}")
	return []series{
		{"fcfs easy conservative priority:order=wfp3,backfill=true slurm srpt las edf tiresias drf work-stealing delay-scheduling", sized("n jobs at load 0.8", queue+"96}"), 8000, linear},
		{"fcfs sjf ljf easy conservative fair-share priority srpt las edf drf", sized("n jobs at load 2", queue+"38}"), 5000, nLogN},
		{"conservative", sized("n jobs at load 2, that end early", "noise: 0.3\n"+queue+"38}"), 300, power(2, "n² moves")},
		// BenchmarkMoves in brokers/batch counts 6,447 moves at n and 1,732,241 at 10n. The margin is the usual one.
		{"conservative", sized("bag of n on 32 hosts, with overruns", "noise: 0.3\n"+mixed(8, "cores: 1")+"workload: {use: bag, tasks: %d}"), 200, growth{"269 times the moves", 1.5 * 269}},
		{"pso-hc", sized("n jobs at once", "workload: {use: batch-jobs, jobs: %d}"), 500, growth{"n, up to its moves", 15}},
		{"priority:order=wfp3 priority:order=unicep", sized("n jobs at load 2", queue+"38}"), 5000, nLogN},
		{"slurm", sized("n jobs at load 2", queue+"38}"), 300, power(2, "n × the queue, up to bf_max_job_test")},
		{"fcfs easy srpt las edf tiresias drf pack fgd work-stealing delay-scheduling", bag, 3000, nLogN},
	}
}

func otherSeries() []series {
	blocks := sized("n blocks on n hosts", "network: ideal\nplatform: {use: clusters, sizes: [10], total: %d, between: 20, variance: 150}\nworkload: {use: refinement, k: 16}")
	array := sized("array on n hosts", "network: exclusive\nplatform: {use: clusters, sizes: [10], total: %d, within: 1, between: 5}\nworkload: {use: redistribution, elements: 1000000}")
	broadcast := sized("broadcast to n hosts", "network: exclusive\nplatform: {use: switched, count: %d}\nworkload: broadcast")
	matrix := grown("matrix product on n hosts", func(n int) string { return mixed(n/4, "cores: 1") + "workload: {use: matmul, n: 100000}" })
	vms := sized("a day of n VMs on n hosts", "network: ideal\nplatform: {use: planetlab-hosts, count: %[1]d}\nworkload: {use: planetlab-like, count: %[1]d}")
	return []series{
		{"two-level auction", sized("stream of n on metacentrum", "workload: {use: bag, tasks: %d, interval: 1}"), 2500, linear},
		{"autoscale", sized("stream of n on 100 rented VMs", rented+"workload: {use: bag, tasks: %d, interval: 5}"), 5000, linear},
		{"in-order node-replacement", blocks, 500, withSize},
		{"gr dcr hungarian", blocks, 170, power(3, "n² to n³")},
		{"tpdr sdsh", array, 1000, withSize},
		{"flat", broadcast, 2000, withSize},
		{"binomial pipeline", broadcast, 700, withSize},
		{"fnf fef ecef labs", broadcast, 220, power(2, "n²")},
		{"lookahead", broadcast, 150, power(3, "n² to n³")},
		{"equal-split adaptive-split", matrix, 1000, withSize},
		{"proportional-split", matrix, 8000, withSize},
		{"first-fit best-fit worst-fit", vms, 700, power(2, "n²")},
		{"consolidate", vms, 150, power(2, "n²")},
	}
}
