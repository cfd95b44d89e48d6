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
func (l *Log) stageOf(task string) string {
	name := stage(task)
	if numberLength(task[len(name):]) > 0 && l.soleTasks()[name] == task {
		return task
	}
	return name
}

func (l *Log) findSoleTasks() map[string]string {
	sole := map[string]string{}
	for _, a := range l.attempts {
		task := l.text(a.name)
		if name, known := sole[stage(task)]; !known {
			sole[stage(task)] = task
		} else if name != task && name != "" {
			sole[stage(task)] = ""
		}
	}
	return sole
}

// findUsers gives each job the user of its first attempt, for its transfers, which have none of their own.
func (l *Log) findUsers() {
	for _, a := range slices.Backward(l.attempts) {
		if a.user != 0 && l.transfers != nil {
			l.users[a.job] = a.user
		}
	}
}

func (l *Log) ownerOf(a *Activity, by Division) string {
	switch {
	case a.kind == Outage, a.kind == Stay:
		return ""
	case by == ByKind:
		return l.text(l.kinds[a.job])
	case by == ByJob:
		return l.text(a.job)
	case by == ByUser && a.move != nil:
		return l.text(l.users[a.job])
	case by == ByUser:
		return l.text(a.user)
	case a.move != nil:
		return l.stageOf(l.text(a.move.producer))
	}
	return l.stageOf(l.text(a.name))
}

func (l *Log) ownersOf(a *Activity) (owners Owners) {
	for by := range divisions {
		owners[by] = l.ownerOf(a, by)
	}
	return owners
}

// MostOwners is how many jobs or stages are counted for a chart that may not show each bar.
const MostOwners = mostBars

// Census lists the owners in some runs by name, so that neither a window nor a broker's order changes their places.
// It stops at the first beyond the most that are wanted.
func Census(by Division, most int, logs ...*Log) (owners []Owner) {
	tasks := map[string]int{}
	for _, l := range logs {
		for i := 0; i < len(l.attempts) && len(tasks) <= most; i++ {
			if name := l.ownerOf(l.attempts[i], by); name != "" && l.attempts[i].attempt <= 1 {
				tasks[name]++
			}
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(tasks), compareNames) {
		owners = append(owners, Owner{name, (tasks[name] + len(logs) - 1) / len(logs)})
	}
	return owners
}
