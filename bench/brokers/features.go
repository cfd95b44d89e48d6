package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

func featureSeries() []series {
	return slices.Concat(gridSeries(), dataSeries(), cloudSeries(), energySeries(), fileSeries())
}

// lines returns what a function makes of each number below n. Its draws are the same in every run.
func lines(n int, line func(i int, random *rand.Rand) string) string {
	var text strings.Builder
	random := rand.New(rand.NewPCG(1, 1))
	for i := range n {
		text.WriteString(line(i, random) + "\n")
	}
	return text.String()
}

// listed is a scenario that ends in a YAML list of n tasks. Each has an id, some work, and further keys.
func listed(name, head string, keys func(i int, random *rand.Rand) string) workload {
	return grown(name, func(n int) string {
		return head + "workload:\n  tasks:\n" + lines(n, func(i int, random *rand.Rand) string {
			return fmt.Sprintf("    - {id: t%d, work: %dGf, %s}", i, 100+random.IntN(900), keys(i, random))
		})
	})
}

// steady is a stream of n tasks that keeps 100 hosts 55% busy, with further keys of the hosts and of the scenario.
func steady(feature, hostKeys, keys string) workload {
	return grown("stream of n on 100 hosts, "+feature, func(n int) string {
		return mixed(25, hostKeys) + fmt.Sprintf("workload: {use: bag, tasks: %d, interval: 4}\n", n) + keys
	})
}

func gridSeries() []series {
	const (
		failures = "failures: [{each: host, mtbf: 1d, repair: 1h}]\n"
		dispatch = "dispatch: {interval: 0.1, delay: 5}\n"
		bag      = "workload: {use: bag, tasks: %d}\n"
	)
	hosts := mixed(25, "cores: 1")
	reserved := grown("stream of n, with n/10 reservations", func(n int) string {
		return steady("", "cores: 1", "reservations:\n").scenario(n) + lines(n/10, func(i int, _ *rand.Rand) string {
			return fmt.Sprintf("  - {id: r%d, hosts: [k4-%d], start: %d, duration: 30}", i, 1+i%25, 40*i)
		})
	})
	memory := grown("stream of 10n with memory on n hosts", func(n int) string {
		return mixed(n/4, "cores: 4, memory: 4GB") + fmt.Sprintf("workload: {tasks: [{id: t, work: 500Gf, memory: 2GB}], jobs: %d, interval: %g}", 10*n, 200/float64(n))
	})
	tagged := listed("n tasks that wait for a tag", "platform: {hosts: [{name: g, count: 4, tags: [gpu]}, {name: h, count: 96}]}\n",
		func(int, *rand.Rand) string { return "needs: [gpu]" })
	gpus := listed("n tasks with GPUs, at load 2", "platform: {hosts: [{name: g, count: 16, cores: 32, resources: {gpu: 8}}]}\n",
		func(i int, random *rand.Rand) string {
			return fmt.Sprintf("submit: %d, user: u%d, resources: {gpu: %d}", 5*i, i%10, 1<<random.IntN(3))
		})
	urgent := listed("n tasks that preempt, at load 2", hosts, func(i int, random *rand.Rand) string {
		return fmt.Sprintf("submit: %d, priority: %d, deadline: %d", i, random.IntN(10), i+random.IntN(10000))
	})
	market := listed("n tasks with budgets, on 4 sites",
		"platform:\n  hosts:\n"+lines(4, func(i int, _ *rand.Rand) string {
			return fmt.Sprintf("    - {name: s%[1]d-, count: 50, site: s%[1]d, price: %[2]d}", i, i+1)
		}), func(i int, _ *rand.Rand) string {
			return fmt.Sprintf("submit: %d, user: u%d, budget: 5, deadline: %d", 4*i, i%10, 4*i+7200)
		})
	return []series{
		{"round-robin heft easy", steady("that fail", "cores: 1", failures+"recovery: {checkpoint: 1min}"), 10000, linear},
		// A plan holds all tasks from the start, so failures take back a tenth of the short run's, and four fifths of the long one's.
		{"heft", sized("random DAG of n on 100 hosts that fail", hosts+"failures: [{each: host, mtbf: 7d, repair: 1h}]\nworkload: {use: random-dag, tasks: %d}"), 10000, growth{"n, and the tasks placed again", 25}},
		{"olb easy", sized("bag of n on 100 hosts that fail", hosts+failures+bag), 10000, linear},
		{"round-robin heft easy conservative", reserved, 4000, nLogN},
		{"olb easy", memory, 100, withSize},
		{"olb easy", tagged, 5000, linear},
		{"pack fgd drf tiresias easy", gpus, 2000, nLogN},
		{"priority:preempt=true srpt edf", urgent, 3000, nLogN},
		{"round-robin olb mct min-min max-min heft easy", sized("bag of n on 100 hosts, with dispatch", hosts+dispatch+bag), 2000, nLogN},
		{"sufferage", sized("bag of n on 100 hosts, with dispatch", hosts+dispatch+bag), 60, power(2, "n²")},
		{"heft easy", steady("with dispatch", "cores: 1", dispatch), 10000, linear},
		{"round-robin heft easy", steady("with noise", "cores: 1", "noise: 0.3"), 10000, linear},
		{"round-robin", steady("time-shared", "sharing: time", ""), 30000, linear},
		{"round-robin heft", steady("with background load", "background_load: {0: 0, 8h: 0.2, 18h: 0, every: 24h}", ""), 10000, linear},
		{"auction auction:kind=second-price two-level dbc", market, 2000, linear},
		{"round-robin easy", sized("endless stream, until n s", hosts+"workload: {use: bag, tasks: 1000000000, interval: 4}\nwarmup: 1h\nuntil: %d"), 80000, linear},
	}
}

// flows is n transfers between random hosts, one every so many seconds.
func flows(name string, hosts int, keys, scenarioKeys string, interval float64) workload {
	w := grown(name, func(int) string {
		return fmt.Sprintf("platform: {hosts: [{name: h, count: %d}], %s}\nworkload: list.csv\n%s", hosts, keys, scenarioKeys)
	})
	w.list = func(n int) string {
		return "id,src,dst,bytes,start\n" + lines(n, func(i int, random *rand.Rand) string {
			src := random.IntN(hosts)
			return fmt.Sprintf("%d,h%d,h%d,%d,%g", i, 1+src, 1+(src+1+random.IntN(hosts-1))%hosts, 1e6+random.Int64N(198e6), float64(i)*interval)
		})
	}
	return w
}

func dataSeries() []series {
	const changing = "bandwidth: {0: 1Gbps, 5: 500Mbps, every: 10}"
	sites := "platform:\n  bandwidth: 10Gbps\n  hosts:\n    - {name: origin, site: origin}\n" + lines(20, func(i int, _ *rand.Rand) string {
		return fmt.Sprintf("    - {name: s%[1]d, site: s%[1]d, cores: 16, cache: 200GB}", i)
	})
	reads := func(rule string) workload {
		return sized("n jobs that read n files, "+rule, sites+"replication: "+rule+"\nworkload: {use: data-jobs, jobs: %[1]d, files: %[1]d, reads: 5, at: [origin], work: 20Gf, interval: 10}")
	}
	staged := listed("n tasks that stage files in", mixed(25, "cores: 1"), func(i int, _ *rand.Rand) string {
		return fmt.Sprintf("submit: %d, stage_in: [{file: f%d, bytes: 100MB, home: k1-1}]", 4*i, i)
	})
	crowded := power(2, "n² changes of rate")
	return []series{
		{"round-robin", flows("stream of n flows", 100, "bandwidth: 1Gbps", "", 0.02), 20000, linear},
		{"round-robin", flows("stream of n flows, exclusive", 100, "bandwidth: 1Gbps", "network: exclusive", 0.04), 20000, linear},
		{"round-robin", flows("stream of n flows, on links that change", 100, changing, "", 0.04), 20000, linear},
		{"round-robin", flows("stream of n flows, on links that fail", 100, "bandwidth: 1Gbps", "failures: [{each: link, mtbf: 10min, repair: 5}]", 0.04), 20000, linear},
		{"round-robin", flows("n flows at once on a star", 1024, "bandwidth: 1Gbps", "", 0), 2000, crowded},
		{"round-robin", flows("n flows at once on a torus", 1024, "bandwidth: 1Gbps, topology: torus", "", 0), 2000, crowded},
		{"heft olb", sized("random DAG of n on the fair network", mixed(8, "cores: 1")+"workload: {use: random-dag, tasks: %d}"), 4000, power(1.5, "n × width")},
		{"heft easy delay-scheduling", staged, 4000, linear},
		{"round-robin heft delay-scheduling", reads("lru"), 2000, linear},
		{"round-robin", reads("lfu"), 2000, nLogN},
		{"round-robin", reads("economic"), 2000, nLogN},
		{"round-robin", reads("popular"), 2000, nLogN},
	}
}

func cloudSeries() []series {
	onVMs := grown("stream of 10n on n VMs", func(n int) string {
		return fmt.Sprintf("platform: {hosts: [{name: h, count: %d, cores: 4, speed: 2Gf}]}\nworkload: {vms: [{name: v, count: %d, speed: 2Gf}], ", n/4, n) +
			fmt.Sprintf("tasks: [{id: t, work: 500Gf}], jobs: %d, interval: %g}", 10*n, 400/float64(n))
	})
	onRented := grown("stream of 10n on n rented VMs", func(n int) string {
		return mixed(n/4, "rental: {price: 1, billing: 1h, boot: 60}") + stream(n)
	})
	spot := listed("n tasks on spot VMs", "platform: {hosts: [{name: s, count: 20, rental: {price: 1, billing: 0, boot: 60, available: {0: 1, 2h: 0, every: 3h}}}, "+
		"{name: d, count: 20, rental: {price: 3, billing: 0, boot: 60}}]}\n",
		func(i int, _ *rand.Rand) string { return fmt.Sprintf("submit: %d, deadline: %d", 60*i, 60*i+3600) })
	return []series{
		{"mct round-robin easy", onVMs, 400, withSize},
		{"heft olb", onRented, 400, withSize},
		{"autoscale", onRented, 100, withSize},
		{"uniform-progress heft easy", spot, 3000, linear},
	}
}

func energySeries() []series {
	const (
		watts  = "power: {idle: 50, busy: 100}"
		states = "pstates: [{speed: 3Gf, idle: 40, busy: 100}, {speed: 1Gf, idle: 30, busy: 50}]"
		daily  = "{0: 400, 6h: 100, 12h: 300, 18h: 200, every: 24h}"
	)
	governed := func(governor string) workload {
		return sized("stream of n, governor "+governor, "platform: {hosts: [{name: h, count: 100, "+states+", governor: "+governor+"}]}\nworkload: {use: bag, tasks: %d, interval: 4}")
	}
	flexible := sized("stream of n with deadlines, and carbon", mixed(25, watts+", carbon_intensity: "+daily)+"workload: {use: bag, tasks: %d, interval: 20, deadline: 12h}")
	return []series{
		{"round-robin heft", steady("with tariffs", watts+", electricity_price: "+daily+", carbon_intensity: "+daily, ""), 10000, linear},
		{"olb heft", steady("that sleep", watts+", sleep: {watts: 5, leave_time: 2, after: 1min}", ""), 10000, linear},
		{"lad", governed("ondemand"), 10000, linear},
		{"lad", governed("conservative"), 5000, linear},
		{"carbon-aware", flexible, 1000, linear},
	}
}

func fileSeries() []series {
	hosts := mixed(25, "cores: 1")
	csv := grown("CSV list of n tasks", func(int) string { return hosts + "workload: list.csv" })
	csv.list = func(n int) string {
		return "id,work,submit\n" + lines(n, func(i int, random *rand.Rand) string { return fmt.Sprintf("t%d,%dGf,%d", i, 100+random.IntN(900), i) })
	}
	all := []series{
		{"round-robin", csv, 20000, linear},
		{"round-robin", listed("YAML list of n tasks", hosts, func(i int, _ *rand.Rand) string { return fmt.Sprint("submit: ", i) }), 20000, linear},
		{"heft", listed("YAML list of a DAG of n", hosts, func(i int, _ *rand.Rand) string {
			if i == 0 {
				return "after: []"
			}
			return fmt.Sprintf("after: {t%d: 1MB}", i/2)
		}), 5000, linear},
	}
	for _, s := range []series{
		{"easy", steady("that fail", "power: {idle: 50, busy: 100}", "failures: [{each: host, mtbf: 1d, repair: 1h}]"), 5000, nLogN},
		{"heft", sized("stream of n DAGs", hosts+"workload: {use: random-dag, tasks: 20, ccr: 0.1, jobs: %d, interval: 100}"), 200, nLogN},
		{"round-robin", sized("bag of n, time-shared", mixed(25, "sharing: time")+"workload: {use: bag, tasks: %d}"), 5000, nLogN},
	} {
		written, verified := s, s
		written.name, written.timed = s.name+": tables", runWithTables
		verified.name, verified.timed = s.name+": verify", verifyTables
		all = append(all, written, verified)
	}
	// The audit shares out the links anew at each start and end of a transfer, so as to have nothing in common with the solver.
	crowded := sized("random DAG of n: verify", hosts+"workload: {use: random-dag, tasks: %d}")
	crowded.timed = verifyTables
	return append(all, series{"heft", crowded, 1000, power(2, "n × transfers at once, up to its effort")})
}
