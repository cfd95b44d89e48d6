package workloads

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/internal/input"
)

// An Entry is one workload of a mix.
type Entry struct {
	Name     string // the kind of its jobs
	Workload *entities.Workload
}

// Mix merges workloads in order of time. Of jobs that arrive together, those of the earlier entry are listed first.
// A job or transfer x of the entry e is called e/x, but shared files keep their names. The mix reads each entry one job ahead, and keeps no other.
//
// It implies the platform that its entries agree on, if any. An entry cannot have VMs, since they
// would be the hosts of all; give them to the mix.
func Mix(entries ...Entry) (*entities.Workload, error) {
	if len(entries) == 0 {
		return nil, errors.New("mix has no entries")
	}
	m := mix(slices.Clone(entries))
	w, counted := &entities.Workload{Jobs: m.jobs, Locate: m.locate, Hosts: m.impliedHosts()}, true
	files := map[string]int{}
	for i, e := range m {
		if err := m.check(i); err != nil {
			return nil, m.blame(i, err)
		}
		for _, f := range e.Workload.Files {
			if at, known := files[f.Name]; !known {
				files[f.Name], w.Files = len(w.Files), append(w.Files, f)
			} else if same := &w.Files[at]; same.Bytes == f.Bytes && slices.Equal(same.At, f.At) {
				same.Written = same.Written || f.Written
			} else {
				return nil, m.blame(i, f.Place.Errorf("file %q has another size or place in an earlier entry", f.Name))
			}
		}
		w.Traits, w.Tasks = w.Traits|e.Workload.Traits, w.Tasks+e.Workload.Tasks
		counted = counted && (e.Workload.Tasks > 0 || len(e.Workload.Transfers) > 0)
		for _, t := range e.Workload.Transfers {
			t.Name, t.Line = e.Name+"/"+t.Name, m.line(i, t.Line)
			w.Transfers = append(w.Transfers, t)
		}
	}
	if !counted {
		w.Tasks = 0
	}
	slices.SortStableFunc(w.Transfers, func(a, b entities.Transfer) int { return cmp.Compare(a.Start, b.Start) })
	return w, nil
}

type mix []Entry

func (m mix) check(i int) error {
	switch e := m[i]; {
	case e.Name == "" || strings.Contains(e.Name, "/"):
		return errors.New("it needs a name without a /")
	case slices.ContainsFunc(m[:i], func(earlier Entry) bool { return earlier.Name == e.Name }):
		return errors.New("another entry has that name")
	case e.Workload == nil:
		return errors.New("it has no workload")
	case e.Workload.VMs != nil:
		return errors.New("it has VMs, which would be the hosts of all entries; give them as vms, beside mix")
	}
	return nil
}

func (m mix) impliedHosts() (hosts []entities.Host) {
	for _, e := range m {
		switch {
		case e.Workload == nil || e.Workload.Hosts == nil:
		case hosts == nil:
			hosts = e.Workload.Hosts
		case !reflect.DeepEqual(hosts, e.Workload.Hosts):
			return nil
		}
	}
	return hosts
}

// line numbers the lines of all entries' files in turn, from 1, so that one number tells both.
func (m mix) line(entry, line int) int { return 1 + entry + line*len(m) }

func (m mix) locate(line int, cause error) error {
	if line == 0 {
		return input.Position{}.Locate(cause)
	}
	return m.blame((line-1)%len(m), input.Position{Line: (line - 1) / len(m)}.Locate(cause))
}

func (m mix) blame(entry int, err error) error {
	e := m[entry]
	if e.Workload != nil {
		err = e.Workload.Blame(input.Position{}.Locate(err))
	}
	if located, ok := errors.AsType[*input.Error](err); ok && located.Line > 0 { // with no file, it would be taken for a line of the mix
		err = input.Position{File: e.Name}.Locate(err)
	}
	return input.Within(fmt.Sprintf("mix entry %q", e.Name), err)
}

func (m mix) jobs(yield func(entities.Job, error) bool) {
	var heads pq.Queue[entities.Job] // each entry's next job, by submit time and entry
	readers := make([]func() (entities.Job, error, bool), len(m))
	advance := func(entry int) bool {
		job, err, found := readers[entry]()
		if err != nil {
			yield(entities.Job{}, m.blame(entry, err))
		} else if found {
			heads.Push(pq.Item[entities.Job]{Key: job.Submit(), Tie: entry, Value: job})
		}
		return err == nil
	}
	for i, e := range m {
		if e.Workload.Jobs == nil {
			continue
		}
		next, stop := iter.Pull2(e.Workload.Jobs)
		defer stop()
		readers[i] = next
		if !advance(i) {
			return
		}
	}
	// Within an instant, an entry's positions follow all those of the entries before it.
	instant, entry, offset, end := 0.0, 0, 0, 0
	for heads.Len() > 0 {
		head := heads.Pop()
		if head.Key != instant {
			offset, end = 0, 0
		} else if head.Tie != entry {
			offset = end
		}
		instant, entry = head.Key, head.Tie
		job := head.Value.Copy(m[entry].Name+"/"+head.Value.Name(), func(t *entities.Task) {
			t.Position, t.Line = t.Position+offset, m.line(entry, t.Line)
			end = max(end, t.Position+1)
		})
		if !yield(job.WithKind(m[entry].Name), nil) || !advance(entry) {
			return
		}
	}
}

// withJobs returns a workload whose jobs are what change makes of another's, as they are read.
func withJobs(w *entities.Workload, change func(entities.Job) entities.Job) *entities.Workload {
	changed := *w
	if w.Jobs == nil {
		return &changed
	}
	changed.Jobs = func(yield func(entities.Job, error) bool) {
		for job, err := range w.Jobs {
			if err == nil {
				job = change(job)
			}
			if !yield(job, err) {
				return
			}
		}
	}
	return &changed
}
