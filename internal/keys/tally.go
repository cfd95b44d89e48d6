package keys

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
)

// Limits on what a list may make. All of it is in memory at once, unlike a stream.
const (
	mostListedTasks        = 20_000_000
	mostListedDependencies = 50_000_000
	mostStores             = 100_000
	mostStoreLinks         = 50_000_000
	longestCountedName     = 256
)

// A Tally adds up what a list's counts would make, so that too much is refused before any
// of it is made. The zero value is empty.
type Tally struct {
	hosts, cores, vms, stores, storeLinks, tasks, dependencies int64

	groups  map[string]int64 // the counts of tasks, by scoped id
	awaited map[string]int64 // by scoped id, the tasks so far that name it in after
}

// Host adds an entry of hosts.
func (t *Tally) Host(h *Host) error {
	t.hosts += size(h.Count)
	t.cores += size(h.Count) * size(min(h.Cores, entities.MaxCores+1))
	if h.Count > 0 && t.cores > entities.MaxCores {
		return h.At.Errorf("the platform has more than %d cores", entities.MaxCores)
	}
	return within(h.At, h.Name, h.Count, t.hosts, entities.MaxHosts, "hosts")
}

// Store adds an entry of stores, after the hosts.
func (t *Tally) Store(s *Store) error {
	t.stores += size(s.Count)
	if s.BandwidthTo != nil {
		t.storeLinks += size(s.Count) * t.hosts
	}
	if t.storeLinks > mostStoreLinks {
		return s.At.Errorf("the stores with bandwidth_to, times the hosts, are more than %d", mostStoreLinks)
	}
	return within(s.At, s.Name, s.Count, t.stores, mostStores, "stores")
}

// VM adds an entry of VMs.
func (t *Tally) VM(v *VM) error {
	t.vms += size(v.Count)
	return within(v.At, v.Name, v.Count, t.vms, entities.MaxHosts, "VMs")
}

// Task adds an entry of tasks. A parent that comes later counts as one task until it does.
func (t *Tally) Task(task *Task) error {
	if t.groups == nil {
		t.groups, t.awaited = map[string]int64{}, map[string]int64{}
	}
	t.tasks += size(task.Count)
	if task.After != nil {
		for _, e := range pairs(task.After) {
			parent, children := scoped(task.Job, e.Key), size(task.Count)
			if e.Value != nil {
				children *= size(len(e.Value.Entries)) // one for each named datum
			}
			t.awaited[parent] += children
			if t.dependencies += min(children, mostListedDependencies+1) * max(1, t.groups[parent]); t.dependencies > mostListedDependencies {
				break
			}
		}
	}
	id := scoped(task.Job, task.ID)
	if task.Count > 1 && t.dependencies <= mostListedDependencies {
		t.groups[id] = size(task.Count)
		t.dependencies += t.awaited[id] * (size(task.Count) - 1)
	}
	if t.dependencies > mostListedDependencies {
		return task.At.Errorf("the list has more than %d dependencies", mostListedDependencies)
	}
	return within(task.At, task.Job+task.ID, task.Count, t.tasks, mostListedTasks, "tasks")
}

// Each adds the entries of a list with one of a tally's methods.
func Each[E any](entries []E, add func(*E) error) (err error) {
	for i := 0; i < len(entries) && err == nil; i++ {
		err = add(&entries[i])
	}
	return err
}

func size(count int) int64 { return int64(max(1, count)) }

func within(at input.Position, name string, count int, sum, most int64, what string) error {
	switch {
	case count > 1 && len(name) > longestCountedName:
		return at.Errorf("with a count, a name has at most %d bytes", longestCountedName)
	case sum > most:
		return at.Errorf("the list has more than %d %s", most, what)
	}
	return nil
}
