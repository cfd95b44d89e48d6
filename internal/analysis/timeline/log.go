package timeline

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/traces"
)

type host struct {
	name         string
	cores, first int
	vm, carrier  bool
}

type powerSpan struct{ start, finish, watts, working float64 }

// A log is what is kept of a run's rows.
type log struct {
	begin     float64
	hosts     []host
	hostNamed map[string]int32
	routes    map[ends]*route

	attempts, transfers, outages, stays []*activity

	stopped bool        // at its time limit, with tasks left
	waiting []*activity // the tasks that were ready then, as attempts that never start

	kinds, users map[string]string // of the jobs, once readOwners has run
	soleTasks    map[string]string // by stage, the name that all its tasks have, or nothing

	draws     []powerSpan
	planned   []Planned
	failures  map[taskKey]int32
	dependent bool // some task may have waited for another
}

func readLog(result *traces.Result, id int64) (*log, error) {
	l := &log{begin: math.Inf(1), hostNamed: map[string]int32{}, routes: map[ends]*route{}, failures: map[taskKey]int32{}}
	beside := make(chan error, 1) // these two tables touch nothing that the others do
	go func() {
		beside <- cmp.Or(
			each(result.Transfers(), id, func(row *traces.Transfer) int64 { return row.RunID }, l.addTransfer),
			each(result.Power(), id, func(row *traces.Power) int64 { return row.RunID }, l.addPower),
		)
	}()
	err := cmp.Or(
		each(result.Hosts(), id, func(row *traces.Host) int64 { return row.RunID }, l.addHost),
		each(result.Tasks(), id, func(row *traces.Task) int64 { return row.RunID }, l.addTask),
		each(result.Outages(), id, func(row *traces.Outage) int64 { return row.RunID }, l.addOutage),
		each(result.VMs(), id, func(row *traces.VM) int64 { return row.RunID }, l.addStay),
		<-beside,
	)
	for _, a := range l.transfers {
		l.begin, l.dependent = min(l.begin, a.start), l.dependent || a.job != "" || a.move.isShared
	}
	return l, err
}

func (l *log) addHost(row *traces.Host) {
	l.hostNamed[row.Host] = int32(len(l.hosts))
	l.hosts = append(l.hosts, host{name: row.Host, cores: int(row.Cores), first: int(row.FirstCore), vm: row.Kind == "vm"})
}

func (l *log) addTask(row *traces.Task) {
	isUnfinished := row.Status == traces.StatusUnfinished
	l.begin, l.stopped = min(l.begin, row.Submit), l.stopped || isUnfinished
	if row.Start == nil || row.Finish == nil {
		if row.Ready != nil {
			l.waiting = append(l.waiting, &activity{start: math.Inf(1), ready: *row.Ready, job: row.Job, name: row.Task, attempt: row.Attempt})
		}
		return
	}
	a := &activity{
		start: *row.Start, finish: *row.Finish, submit: row.Submit, ready: max(row.Submit, null.OrZero(row.Ready)),
		job: row.Job, name: row.Task, user: null.OrZero(row.User), note: null.OrZero(row.Cause), attempt: row.Attempt, holds: l.holdsOf(row),
	}
	if row.Status == traces.StatusPreempted || isUnfinished {
		a.note = row.Status
	}
	if row.Status != "done" && !isUnfinished {
		a.kind = Failed
		if row.Status == traces.StatusPreempted {
			a.kind = Preempted
		}
		l.failures[a.key()]++
	} else if row.Attempt > 1 && row.Attempt > 1+l.failures[a.key()] {
		a.kind = Copy
	}
	if l.dependent = l.dependent || a.ready > a.submit; row.Status == "done" && row.PlannedFinish != nil {
		l.planned = append(l.planned, Planned{*row.PlannedFinish, a.finish})
	}
	l.attempts = append(l.attempts, a)
}

// holdsOf cuts a row's ranges of cores at the ends of its hosts. A host that has none of them is time-shared.
func (l *log) holdsOf(row *traces.Task) []hold {
	var few [4][2]int
	ranges := few[:0]
	for field := range strings.FieldsSeq(null.OrZero(row.CoreIDs)) {
		from, to, _ := strings.Cut(field, "-")
		first, _ := strconv.Atoi(from) // a damaged range is drawn wrong, and `verify` reports it
		last, _ := strconv.Atoi(cmp.Or(to, from))
		ranges = append(ranges, [2]int{first, last + 1})
	}
	holds := make([]hold, 0, len(row.Hosts))
	for i, name := range row.Hosts {
		index, known := l.hostNamed[name]
		if !known || i >= len(row.HostCores) {
			continue
		}
		h, before := &l.hosts[index], len(holds)
		at, _ := slices.BinarySearchFunc(ranges, h.first+1, func(r [2]int, end int) int { return cmp.Compare(r[1], end) })
		for ; at < len(ranges) && ranges[at][0] < h.first+h.cores; at++ {
			first, end := max(ranges[at][0], h.first), min(ranges[at][1], h.first+h.cores)
			holds = append(holds, hold{index, int32(first - h.first), int32(end - first)})
		}
		if len(holds) == before {
			holds = append(holds, hold{index, shared, row.HostCores[i]})
		}
	}
	return holds
}

func (l *log) addTransfer(row *traces.Transfer) {
	l.transfers = append(l.transfers, &activity{
		kind: Transfer, start: row.Start, finish: row.Finish, job: null.OrZero(row.Job), name: row.Transfer,
		move: &move{l.routeOf(row), null.OrZero(row.Producer), row.Bytes, row.File != nil},
	})
}

func (l *log) routeOf(row *traces.Transfer) *route {
	const mostKept = 1 << 16 // beyond which few are taken twice
	key := ends{row.Src, row.Dst, row.VM != nil}
	r := l.routes[key]
	if r == nil || !slices.Equal(r.links, row.Links) {
		if r = (&route{ends: key, links: slices.Clone(row.Links)}); len(l.routes) < mostKept {
			l.routes[key] = r
		}
	}
	return r
}

func (l *log) addPower(row *traces.Power) {
	l.draws = append(l.draws, powerSpan{row.Start, row.Finish, row.Watts, row.WorkingWatts})
}

func (l *log) addOutage(row *traces.Outage) {
	if index, known := l.hostNamed[row.Host]; known {
		l.outages = append(l.outages, &activity{kind: Outage, start: row.Start, finish: row.Finish, name: row.Host, holds: []hold{{host: index}}})
	}
}

func (l *log) addStay(row *traces.VM) {
	l.begin = min(l.begin, row.Submit)
	index, known := l.hostNamed[cmp.Or(null.OrZero(row.Host), row.VM)] // a lease is of the host of its own name
	if known && row.Start != nil && row.Finish != nil {
		l.hosts[index].carrier = row.Host != nil
		l.stays = append(l.stays, &activity{kind: Stay, start: *row.Start, finish: *row.Finish, name: row.VM, note: row.Status, holds: []hold{{index, shared, 1}}})
	}
}

// lead returns the name of the host that receives an attempt's inputs.
func (l *log) lead(a *activity) string {
	if len(a.holds) == 0 {
		return ""
	}
	return l.hosts[a.holds[0].host].name
}
