package record

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/tags"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/internal/state"
)

// bounds gathers, as jobs arrive, the times against which a makespan is judged.
type bounds struct {
	run        *state.Run
	bySpeed    []int   // the hosts that run tasks, fastest first
	totalSpeed float64 // of the hosts that run tasks
	topSpeed   float64
	isOpen     bool // every host runs anybody's tasks
	allCores   int
	least      []float64 // scratch: by task of a job

	path        float64   // the longest, with least times and free transfers
	pathEnd     float64   // the latest end of such a path, given the submit times
	coreSeconds float64   // of all tasks, at their least times
	flop        float64   // of all cores of the tasks that have work
	serialFlop  float64   // of one core of each
	serialTimes []float64 // by host: summed over the tasks that have times

	// What one host would need to run them all.
	cores     int
	memory    float64
	needs     []string
	resources resource.Counts
}

func newBounds(run *state.Run) bounds {
	hosts := run.Platform().Hosts()
	b := bounds{run: run, bySpeed: make([]int, 0, len(hosts))}
	b.isOpen = !slices.ContainsFunc(hosts, func(h entities.Host) bool { return h.CarriesVMs || h.Users != nil })
	for i := range hosts {
		if !hosts[i].CarriesVMs {
			b.topSpeed = max(b.topSpeed, hosts[i].Speed)
			b.bySpeed = append(b.bySpeed, i)
			b.totalSpeed += float64(hosts[i].Speed * float64(hosts[i].Cores))
			b.allCores += hosts[i].Cores
		}
	}
	slices.SortFunc(b.bySpeed, func(x, y int) int { return cmp.Compare(hosts[y].Speed, hosts[x].Speed) })
	return b
}

// A noisyTask is a task, and the ratio of its true run time to the described one.
type noisyTask struct {
	*state.Task
	factor float64
}

func (t noisyTask) seconds(host int) float64 {
	return float64(t.Run().Nominal(t.Task, host) * t.factor)
}

// add returns the least time that the job needs: its longest path, or if it is divisible, its work at the speed of all hosts.
func (b *bounds) add(j *events.JobArrived) (least float64) {
	specs := j.Spec.Tasks()
	if t := &specs[0]; len(specs) == 1 && t.Terms == nil && t.Cores*t.Nodes == 1 && b.isOpen {
		return b.addPlain(t, j.Factors[0])
	}
	b.least = slices.Grow(b.least[:0], len(specs))
	latestSubmit := 0.0
	for i := range specs {
		t := noisyTask{b.run.TaskAt(j.Slot, i), j.Factors[i]}
		seconds, cores := b.leastTime(t), float64(t.Spec().Cores*t.Spec().Nodes)
		b.least, b.coreSeconds = append(b.least, seconds), b.coreSeconds+float64(seconds*cores)
		latestSubmit = max(latestSubmit, t.Spec().Submit)
		b.addTerms(t.Task)
		if t.Timed() {
			b.addTimes(t)
		} else {
			b.flop += float64(t.Spec().Work * t.factor * cores)
			b.serialFlop += float64(t.Spec().Work * t.factor)
		}
	}
	end := j.Spec.LongestPath(func(i int, parentsDone float64) float64 { return max(parentsDone, specs[i].Submit) + b.least[i] })
	path := end
	if latestSubmit > 0 {
		path = j.Spec.LongestPath(func(i int, parentsDone float64) float64 { return parentsDone + b.least[i] })
	}
	b.pathEnd, b.path = max(b.pathEnd, end), max(b.path, path)
	if terms := specs[0].Terms; terms != nil && terms.Divisible != nil {
		return specs[0].Work * j.Factors[0] / b.totalSpeed
	}
	return path
}

// addPlain is add for a job of one task that any core can run.
func (b *bounds) addPlain(t *entities.Task, factor float64) (least float64) {
	least = float64(t.Work / b.topSpeed * factor)
	b.coreSeconds, b.cores = b.coreSeconds+least, max(b.cores, 1)
	b.flop, b.serialFlop = b.flop+float64(t.Work*factor), b.serialFlop+float64(t.Work*factor)
	b.pathEnd, b.path = max(b.pathEnd, t.Submit+least), max(b.path, least)
	return least
}

func (b *bounds) leastTime(t noisyTask) float64 {
	if t.Terms().Divisible != nil { // only its work bounds it
		return 0
	}
	if times := t.TimesEverywhere(); times != nil {
		return float64(slices.Min(times) * t.factor) // rounding keeps the order
	}
	if t.TakesAnyCore() { // and has work, so the fastest host is best
		return t.seconds(b.bySpeed[0])
	}
	least := math.Inf(1)
	first, end := b.run.Candidates(t.Task)
	hosts := b.bySpeed
	if end-first == 1 {
		hosts = []int{first}
	}
	for _, host := range hosts {
		if b.run.LeadObstacle(t.Task, host) == "" {
			least = min(least, t.seconds(host))
			if !t.Timed() {
				break
			}
		}
	}
	return least
}

func (b *bounds) addTerms(t *state.Task) {
	terms := t.Terms()
	b.memory = max(b.memory, terms.Memory)
	if !terms.Spread {
		b.cores = max(b.cores, t.Spec().Cores)
	}
	b.resources = b.resources.Plus(terms.Resources.Beyond(b.resources), +1)
	for _, need := range terms.Needs {
		if !slices.Contains(b.needs, need) {
			b.needs = append(b.needs, need)
		}
	}
}

func (b *bounds) addTimes(t noisyTask) {
	if b.serialTimes == nil {
		b.serialTimes = make([]float64, len(b.run.Platform().Hosts()))
	}
	if times := t.TimesEverywhere(); times != nil {
		for host, seconds := range times {
			b.serialTimes[host] += float64(seconds * t.factor)
		}
		return
	}
	for host := range b.serialTimes {
		if b.run.JoinObstacle(t.Task, host) == "" {
			b.serialTimes[host] += t.seconds(host)
		} else {
			b.serialTimes[host] = math.Inf(1)
		}
	}
}

// lowest returns a makespan that no schedule beats: it needs the longest path,
// and the platform cannot do more than it has speed or cores for.
func (b *bounds) lowest(firstSubmit float64) float64 {
	return max(b.pathEnd-firstSubmit, b.flop/b.totalSpeed, b.coreSeconds/float64(b.allCores))
}

// serial returns the least time of all tasks one after another on one host, or
// +Inf if none could run a node of each.
func (b *bounds) serial() float64 {
	least := math.Inf(1)
	for i := range b.run.NumHosts() {
		h := b.run.Host(i)
		if h.CarriesVMs || h.Cores < b.cores || !resource.Within(b.memory, h.Memory) || !h.Resources.Covers(b.resources) ||
			slices.ContainsFunc(b.needs, func(tag string) bool { return !tags.Meet(h.Tags, tag) }) {
			continue
		}
		total := b.serialFlop / h.Speed
		if b.serialTimes != nil {
			total += b.serialTimes[i]
		}
		least = min(least, total)
	}
	return least
}
