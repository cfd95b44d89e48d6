package grid

import (
	"maps"
	"math"

	"github.com/gridloom/gridloom/brokers"
)

// A bid is what the part of a job that has no place would take at a site, on the hosts best for each figure.
type bid struct {
	site                *site
	tasks               []brokers.Task
	works               []float64
	hosts               []brokers.Host // by task; zero if it has none
	work, longest, cost float64
	speed               float64 // of its fastest host
	widest              int
	rented              map[brokers.Host]float64 // the site's handed, with this job
}

func (s *site) bidFor(member brokers.Task) bid {
	b := bid{site: s}
	for task := range s.Job(member) {
		var best brokers.Host
		seconds, soonest, cores, stagesOut := math.Inf(1), math.Inf(1), task.Cores()*task.Nodes(), task.StagesOut()
		for host := range s.Hosts() {
			estimate := task.EstimateIfUp(host) // that it is down may not be known yet
			if math.IsInf(estimate, 1) {
				continue
			}
			time := estimate
			b.speed = max(b.speed, host.Speed())
			if stagesOut {
				time += stageOut(task, host)
			}
			if time < soonest || best == (brokers.Host{}) {
				best, seconds, soonest = host, estimate, time
			}
		}
		work := float64(seconds * float64(cores))
		b.tasks, b.works, b.hosts = append(b.tasks, task), append(b.works, work), append(b.hosts, best)
		b.work, b.longest, b.widest = b.work+work, max(b.longest, seconds), max(b.widest, cores)
	}
	return b
}

// staging returns the longest that a task's dispatch takes or its files take to come, and the longest that any take to leave, together.
func (b *bid) staging() float64 {
	longestIn, longestOut := 0.0, 0.0
	for i, task := range b.tasks {
		if b.hosts[i] != (brokers.Host{}) {
			in, out := task.StagingTimes(b.hosts[i])
			longestIn, longestOut = max(longestIn, in, task.DispatchTime()), max(longestOut, out)
		}
	}
	return longestIn + longestOut
}

// hasCores reports whether the site is believed to have enough cores up.
func (b *bid) hasCores() bool { return b.site.known.cores >= b.widest }

func listPrice(host brokers.Host) float64 { return host.Price() }

// wouldBeKilled reports whether a task would pass its walltime on a host. One that scales may only be resting.
func wouldBeKilled(task brokers.Task, host brokers.Host) bool {
	return task.TooSlow(host) && !host.Scalable()
}

// price works out the cost, given that of a core-hour, with each task in turn on the host where it adds least.
// A task with a slot stays on the hosts of that speed.
func (b *bid) price(coreHour func(brokers.Host) float64, slots map[brokers.Task]slot) {
	b.cost, b.rented = 0, maps.Clone(b.site.handed)
	for _, task := range b.tasks {
		var cheapest brokers.Host
		least, cores := math.Inf(1), float64(task.Cores()*task.Nodes())
		inTime, _ := b.site.InTime(task)
		speed := slots[task].speed
		for host := range b.site.Hosts() {
			if speed > 0 && host.Speed() != speed {
				continue
			}
			estimate := task.EstimateIfUp(host)
			if math.IsInf(estimate, 1) {
				continue
			}
			cost := estimate*cores*coreHour(host)/3600 + task.StagingCost(host) + b.rent(task, host, estimate)
			if cost < least && (!inTime || !wouldBeKilled(task, host)) {
				cheapest, least = host, cost
			}
		}
		if !math.IsInf(least, 1) {
			b.cost += least
			b.use(task, cheapest)
		}
	}
}

func stageOut(task brokers.Task, host brokers.Host) (seconds float64) {
	if task.StagesOut() {
		_, seconds = task.StagingTimes(host)
	}
	return seconds
}

// rent returns what a task adds to the leases of hosts like the given one, after the work that that has.
func (b *bid) rent(task brokers.Task, host brokers.Host, seconds float64) float64 {
	if _, rented := host.Rental(); !rented {
		return 0
	}
	cores, hosts := sharesOn(task, host)
	in, out := task.StagingTimes(host)
	start, ahead := host.OnAt()+in, host.Backlog()+b.rented[host]
	until := func(work float64) float64 { return start + work/float64(host.Cores()) }
	rent := host.Rent(brokers.Span{Start: start, Finish: max(start+seconds, until(ahead+float64(cores)*seconds)) + out})
	if b.rented[host] > 0 {
		rent -= host.Rent(brokers.Span{Start: start, Finish: until(ahead)})
	}
	return float64(hosts) * rent
}

// sharesOn returns how many cores a task takes on each of how many hosts, if all are like the given one.
func sharesOn(task brokers.Task, host brokers.Host) (cores, hosts int) {
	if task.Spread() {
		return min(task.Cores(), host.Cores()), (task.Cores() + host.Cores() - 1) / host.Cores()
	}
	return task.Cores(), task.Nodes()
}

func (b *bid) use(task brokers.Task, host brokers.Host) {
	if _, rented := host.Rental(); !rented {
		return
	} else if b.rented == nil {
		b.rented = map[brokers.Host]float64{}
	}
	cores, _ := sharesOn(task, host)
	b.rented[host] += float64(cores) * task.EstimateIfUp(host)
}
