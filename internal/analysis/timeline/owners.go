package timeline

import (
	"maps"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/traces"
)

// A Division is a way to sort tasks into groups.
type Division int

// The divisions, from the coarsest.
const (
	ByKind Division = iota // of the job: its entry of a mix
	ByUser
	ByJob
	ByTask // by its name without the numbers at the end, which in a workflow tells the stage
	divisions
)

func (d Division) String() string { return [...]string{traces.ByKind, traces.ByUser, "job", "task"}[d] }

// Owners name the group of a bar in each Division. A name is empty if the bar has none.
type Owners [divisions]string

// An Owner is a kind, a user, a job or a stage.
type Owner struct {
	Name  string
	Tasks int // that started, in the whole run
}

// stage drops the numbers from names such as lapw1_12, mProject_ID0003 and t7.
func stage(task string) string {
	const separators = "_-./#: "
	name := task
	for {
		at := strings.LastIndexAny(name, separators)
		if number := strings.TrimPrefix(name[at+1:], "ID"); at < 1 || number == "" || numberLength(number) < len(number) {
			break
		}
		name = name[:at]
	}
	if short := strings.TrimRight(name, digits); name == task && short != "" && !strings.ContainsAny(name, separators) {
		return short
	}
	return name
}

// stageOf keeps a number that is part of a word, as in LAPW0, if no other task has that word.
func (l *log) stageOf(task string) string {
	name := stage(task)
	if l.soleTasks[name] == task && numberLength(task[len(name):]) > 0 {
		return task
	}
	return name
}

// readOwners finds the kind and the user of each job. Results of the first release have no kinds.
func (l *log) readOwners(result *traces.Result, runID int64) error {
	l.kinds, l.users, l.soleTasks = map[string]string{}, map[string]string{}, map[string]string{}
	for _, a := range slices.Backward(l.attempts) {
		if name, known := l.soleTasks[stage(a.name)]; !known {
			l.soleTasks[stage(a.name)] = a.name
		} else if name != a.name {
			l.soleTasks[stage(a.name)] = ""
		}
		if a.user != "" && l.transfers != nil { // only a transfer has no user of its own
			l.users[a.job] = a.user
		}
	}
	if !result.Has("jobs") {
		return nil
	}
	return each(result.Jobs(), runID, func(row *traces.Job) int64 { return row.RunID }, func(row *traces.Job) {
		if row.Kind != nil {
			l.kinds[row.Job] = *row.Kind
		}
	})
}

func (l *log) ownersOf(a *activity) Owners {
	switch {
	case a.kind == Outage, a.kind == Stay:
		return Owners{}
	case a.move != nil:
		return Owners{ByKind: l.kinds[a.job], ByUser: l.users[a.job], ByJob: a.job, ByTask: l.stageOf(a.move.producer)}
	}
	return Owners{ByKind: l.kinds[a.job], ByUser: a.user, ByJob: a.job, ByTask: l.stageOf(a.name)}
}

// owners lists those of the whole run by name, so that neither a window nor the broker's order changes their places.
func (l *log) owners() (all [divisions][]Owner) {
	var tasks [divisions]map[string]int
	for d := range tasks {
		tasks[d] = map[string]int{}
	}
	for _, a := range l.attempts {
		for d, name := range l.ownersOf(a) {
			if name != "" && a.attempt <= 1 {
				tasks[d][name]++
			}
		}
	}
	for d := range all {
		for _, name := range slices.SortedFunc(maps.Keys(tasks[d]), compareNames) {
			all[d] = append(all[d], Owner{name, tasks[d][name]})
		}
	}
	return all
}
