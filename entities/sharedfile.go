package entities

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/units"
)

// A SharedFile belongs to no job. Any task may read it, and copies of it stay in caches.
type SharedFile struct {
	Name  string
	Bytes float64
	// At are the hosts and stores that have its master copies, which are never evicted.
	At []string
	// Written says that those are empty until a task has written the file. See [Workload.WithFiles].
	Written bool
	Place   input.Position // of its description, for messages
}

func (f *SharedFile) check() error {
	switch {
	case f.Name == "":
		return errors.New("it needs a name")
	case !isAmount(f.Bytes):
		return notAmount("its size", f.Bytes)
	case len(f.At) == 0:
		return errors.New("it needs a host or store for its master copy")
	case len(slices.Compact(slices.Sorted(slices.Values(f.At)))) < len(f.At):
		return errors.New("it has two master copies in one place")
	}
	return nil
}

func (f *SharedFile) blame(err error) error { return f.Place.Errorf("file %q: %w", f.Name, err) }

// A FileIndex numbers shared files by their names.
type FileIndex struct {
	files  []SharedFile
	byName map[string]int32
}

// IndexFiles checks some files, and numbers them as listed.
func IndexFiles(files []SharedFile) (FileIndex, error) {
	x := FileIndex{files, make(map[string]int32, len(files))}
	for i := range files {
		f := &files[i]
		if err := f.check(); err != nil {
			return x, f.blame(err)
		} else if _, taken := x.byName[f.Name]; taken {
			return x, f.blame(errors.New("another file has that name"))
		}
		x.byName[f.Name] = int32(i)
	}
	return x, nil
}

// Files returns them all.
func (x FileIndex) Files() []SharedFile { return x.files }

// Find returns the number of the named file.
func (x FileIndex) Find(name string) (int, error) {
	if i, known := x.byName[name]; known {
		return int(i), nil
	} else if len(x.files) == 0 {
		return 0, fmt.Errorf("unknown file %q; the workload has no files", name)
	}
	names := make([]string, len(x.files))
	for i := range names {
		names[i] = x.files[i].Name
	}
	return 0, input.Unknown("file", name, names)
}

// mostJobsScanned keeps [Workload.WithFiles] short on a stream that has no end. A run checks the later jobs as they arrive.
const mostJobsScanned = 2_000_000

// WithFiles returns a copy of the workload that has further shared files. It reads the jobs, to check
// that they name only known files, and to mark those that a task writes.
func (w *Workload) WithFiles(files ...SharedFile) (*Workload, error) {
	with := *w
	with.Files = slices.Concat(w.Files, files)
	index, err := IndexFiles(with.Files)
	if err != nil || w.Traits&SharedFiles == 0 {
		return &with, err
	}
	writers, scanned := map[int]string{}, 0
	for job, err := range w.Jobs {
		for i := 0; err == nil && i < len(job.tasks); i++ {
			err = job.tasks[i].findFiles(index, writers)
		}
		if err != nil {
			return nil, w.Blame(err)
		} else if scanned++; scanned == mostJobsScanned {
			break
		}
	}
	for file := range writers {
		with.Files[file].Written = true
	}
	return &with, nil
}

func (t *Task) findFiles(index FileIndex, writers map[int]string) error {
	if t.Terms == nil {
		return nil
	}
	for _, name := range t.Terms.Reads {
		if _, err := index.Find(name); err != nil {
			return t.blame(fmt.Errorf("reads: %w", err))
		}
	}
	for _, name := range t.Terms.Writes {
		file, err := index.Find(name)
		if err != nil {
			return t.blame(fmt.Errorf("writes: %w", err))
		} else if other, taken := writers[file]; taken {
			return t.blame(fmt.Errorf("task %q writes file %q too; a file is written once", other, name))
		}
		writers[file] = t.Name
	}
	return nil
}

// checkFiles refuses a file that a task reads twice, or that one job both writes and reads.
func checkFiles(tasks []Task) error {
	if len(tasks) == 1 && tasks[0].Terms == nil { // as a million jobs may be
		return nil
	}
	var written map[string]bool
	for i := range tasks {
		if terms := tasks[i].Terms; terms != nil && terms.Writes != nil {
			if written == nil {
				written = map[string]bool{}
			}
			for _, name := range terms.Writes {
				written[name] = true
			}
		}
	}
	sorted := make([]string, 0, 16)
	for i := range tasks {
		if tasks[i].Terms == nil || tasks[i].Terms.Reads == nil {
			continue
		}
		sorted = append(sorted[:0], tasks[i].Terms.Reads...)
		slices.Sort(sorted)
		for k, name := range sorted {
			if written[name] {
				return tasks[i].blame(fmt.Errorf("it reads file %q, which its own job writes; within a job, pass data by after", name))
			} else if k > 0 && name == sorted[k-1] {
				return tasks[i].blame(fmt.Errorf("it reads file %q twice", name))
			}
		}
	}
	return nil
}

// Masters returns the endpoints of each file's master copies, once it has checked that all fit. They take room in a store, and in
// a host's cache if it has one.
func (p *Platform) Masters(files []SharedFile) ([][]int, error) {
	masters, used := make([][]int, len(files)), map[int]float64{}
	for i := range files {
		f := &files[i]
		for _, name := range f.At {
			at, err := p.FindEndpoint(name)
			if err == nil {
				used[at] += f.Bytes
				err = p.checkMasters(at, used[at])
			}
			if err != nil {
				return nil, f.blame(err)
			}
			masters[i] = append(masters[i], at)
		}
	}
	return masters, nil
}

func (p *Platform) checkMasters(endpoint int, bytes float64) error {
	var (
		kind     string
		capacity float64
	)
	if endpoint >= len(p.hosts) {
		kind, capacity = "store", p.stores[endpoint-len(p.hosts)].Capacity
	} else if h := &p.hosts[endpoint]; h.Rental != nil || h.VM != nil {
		return fmt.Errorf("%q is rented or a VM, so it cannot keep a master copy", h.Name)
	} else {
		kind, capacity = "the cache of host", h.Cache
	}
	if !resource.Within(bytes, capacity) {
		return fmt.Errorf("its master copy does not fit: %s %q has %v, and the master copies there take %v with this one",
			kind, p.EndpointName(endpoint), units.Bytes(capacity), units.Bytes(bytes))
	}
	return nil
}
