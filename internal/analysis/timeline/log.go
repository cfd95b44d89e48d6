package timeline

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/traces"
)

// A HostRow is what is kept of a row of the hosts table.
type HostRow struct {
	Name       string
	Cores      int
	TimeShared bool // as far as its attempts tell

	first       int
	vm, carrier bool
}

// A Log is what is kept of a run's rows. Once its path is traced it does not change, so goroutines may share it.
type Log struct {
	Row        traces.Run
	Begin, End float64 // the clock at the ends of the makespan
	Names      *Names
	Hosts      []HostRow
	Outages    []*Activity
	Stays      []*Activity          // of VMs on hosts, and leases
	Added      map[TaskKey][]string // the parents of the broker's own tasks
	Path       Path

	attempts, transfers []*Activity

	routes  map[ends]*route
	stopped bool        // at its time limit, with tasks left
	waiting []*Activity // the tasks that were ready then, as attempts that never start

	kinds, users map[Name]Name            // of the jobs
	soleTasks    func() map[string]string // by stage, the name that all its tasks have, or nothing

	planned   []Planned
	failures  map[TaskKey]int32
	dependent bool // some task may have waited for another
}

// A Reader sees the rows of a log as it is loaded, so that no table is read twice. Each row is good until the next.
type Reader interface {
	Task(l *Log, row *traces.Task, key TaskKey, attempt *Activity) // the attempt is nil if none started
	Transfer(l *Log, row *traces.Transfer)                         // after all tasks
	Job(row *traces.Job, job Name)                                 // likewise
}

// Load reads the tables of a run that has finished well, in O(n) time and space. The reader may be nil.
func Load(result *traces.Result, row traces.Run, reader Reader) (*Log, error) {
	l := &Log{
		Row: row, Begin: math.Inf(1), Names: newNames(row.Tasks), Added: map[TaskKey][]string{},
		routes: map[ends]*route{}, failures: map[TaskKey]int32{}, kinds: map[Name]Name{}, users: map[Name]Name{},
	}
	l.soleTasks = sync.OnceValue(l.findSoleTasks)
	id := row.RunID
	err := Each(result.Hosts(), id, func(row *traces.Host) int64 { return row.RunID }, l.addHost)
	if err == nil && l.Names.Len() != len(l.Hosts)+1 {
		err = input.Position{File: result.Dir}.Errorf("the hosts table of run %d has a name twice, or an empty one", id)
	}
	if err != nil {
		return nil, err
	}
	err = cmp.Or(
		Each(result.Tasks(), id, func(row *traces.Task) int64 { return row.RunID }, func(row *traces.Task) {
			if key, attempt := l.addTask(row); reader != nil {
				reader.Task(l, row, key, attempt)
			}
		}),
		Each(result.Transfers(), id, func(row *traces.Transfer) int64 { return row.RunID }, func(row *traces.Transfer) {
			if l.addTransfer(row); reader != nil {
				reader.Transfer(l, row)
			}
		}),
		Each(result.Outages(), id, func(row *traces.Outage) int64 { return row.RunID }, l.addOutage),
		Each(result.VMs(), id, func(row *traces.VM) int64 { return row.RunID }, l.addStay),
		Each(result.Submitted(), id, func(row *traces.Submitted) int64 { return row.RunID }, func(row *traces.Submitted) {
			l.Added[TaskKey{l.Names.Of(row.Job), l.Names.Of(row.Task)}] = slices.Clone(row.Parents)
		}),
	)
	if err == nil && result.Has("jobs") { // which results of the first release have not
		var job Name
		err = Each(result.Jobs(), id, func(row *traces.Job) int64 { return row.RunID }, func(row *traces.Job) {
			if job = l.Names.OfNear(row.Job, job); row.Kind != nil {
				l.kinds[job] = l.Names.Of(*row.Kind)
			}
			if reader != nil {
				reader.Job(row, job)
			}
		})
	}
	if math.IsInf(l.Begin, 0) {
		l.Begin = 0
	}
	l.End = l.Begin + row.Makespan
	l.findUsers()
	return l, err
}

func (l *Log) addHost(row *traces.Host) {
	l.Names.Of(row.Host)
	l.Hosts = append(l.Hosts, HostRow{Name: row.Host, Cores: int(row.Cores), first: int(row.FirstCore), vm: row.Kind == "vm"})
}

func (l *Log) addTask(row *traces.Task) (TaskKey, *Activity) {
	isUnfinished, key := row.Status == traces.StatusUnfinished, TaskKey{l.Names.Of(row.Job), l.Names.Of(row.Task)}
	l.Begin, l.stopped = min(l.Begin, row.Submit), l.stopped || isUnfinished
	if row.Start == nil || row.Finish == nil {
		if row.Ready != nil {
			l.waiting = append(l.waiting, &Activity{Start: math.Inf(1), Ready: *row.Ready, job: key.Job, name: key.Task, attempt: row.Attempt})
		}
		return key, nil
	}
	a := &Activity{
		Start: *row.Start, Finish: *row.Finish, submit: row.Submit, Ready: max(row.Submit, null.OrZero(row.Ready)),
		job: key.Job, name: key.Task, user: l.Names.OfOptional(row.User), note: l.Names.OfOptional(row.Cause), attempt: row.Attempt, blocks: l.blocksOf(row),
	}
	if row.Status == traces.StatusPreempted || isUnfinished {
		a.note = l.Names.Of(row.Status)
	}
	if row.Status != "done" && !isUnfinished {
		a.kind = Failed
		if row.Status == traces.StatusPreempted {
			a.kind = Preempted
		}
		l.failures[key]++
	} else if row.Attempt > 1 && row.Attempt > 1+l.failures[key] {
		a.kind = Copy
	}
	if l.dependent = l.dependent || a.Ready > a.submit; row.Status == "done" && row.PlannedFinish != nil {
		l.planned = append(l.planned, Planned{*row.PlannedFinish, a.Finish})
	}
	l.attempts = append(l.attempts, a)
	return key, a
}

func (l *Log) addTransfer(row *traces.Transfer) {
	a := &Activity{
		kind: Transfer, Start: row.Start, Finish: row.Finish, job: l.Names.OfOptional(row.Job), name: l.Names.Of(row.Transfer),
		move: &move{l.routeOf(row), row.Bytes, l.Names.OfOptional(row.Producer), row.File != nil},
	}
	l.transfers, l.Begin, l.dependent = append(l.transfers, a), min(l.Begin, a.Start), l.dependent || a.job != 0 || a.move.isShared
}

func (l *Log) routeOf(row *traces.Transfer) *route {
	const mostKept = 1 << 16 // beyond which few are taken twice
	key := ends{l.Names.Of(row.Src), l.Names.Of(row.Dst), row.VM != nil}
	r := l.routes[key]
	if r == nil || !slices.Equal(r.links, row.Links) {
		if r = (&route{ends: key, links: slices.Clone(row.Links)}); len(l.routes) < mostKept {
			l.routes[key] = r
		}
	}
	return r
}

func (l *Log) addOutage(row *traces.Outage) {
	if index := l.FindHost(row.Host, 0); index >= 0 {
		l.Outages = append(l.Outages, &Activity{kind: Outage, Start: row.Start, Finish: row.Finish, name: HostName(index), blocks: []block{{hold{host: index}, 1}}})
	}
}

func (l *Log) addStay(row *traces.VM) {
	l.Begin = min(l.Begin, row.Submit)
	index := l.FindHost(cmp.Or(null.OrZero(row.Host), row.VM), 0) // a lease is of the host of its own name
	if index >= 0 && row.Start != nil && row.Finish != nil {
		l.Hosts[index].carrier = row.Host != nil
		l.Stays = append(l.Stays, &Activity{
			kind: Stay, Start: *row.Start, Finish: *row.Finish, name: l.Names.Of(row.VM), note: l.Names.Of(row.Status), blocks: []block{{hold{index, shared, 1}, 1}},
		})
	}
}

func (l *Log) text(name Name) string { return l.Names.Text(name) }
