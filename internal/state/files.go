package state

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// A Catalog knows where the shared files are. Its times are estimates from now, with the network to themselves.
type Catalog interface {
	// Holders returns the endpoints from which a file can be read, once they are up.
	Holders(file int) []int
	// Has reports whether it is whole on a host, or in the store of its site.
	Has(file, host int) bool
	// AccessTime returns how long a file takes to reach a host.
	AccessTime(file, host int) float64
	// AccessPrice returns what the new transfers for that cost.
	AccessPrice(file, host int) float64
	// ReadTime returns how long all the files that a task reads take.
	ReadTime(t *Task, host int) float64
	// Caches reports whether copies for a host have a place to stay.
	Caches(host int) bool
}

// SharedFiles are those of a workload, on a platform.
type SharedFiles struct {
	index   entities.FileIndex
	masters [][]int // by file, their endpoints
}

// NewSharedFiles checks some files against a platform.
func NewSharedFiles(files []entities.SharedFile, platform *entities.Platform) (SharedFiles, error) {
	index, err := entities.IndexFiles(files)
	if err != nil {
		return SharedFiles{}, err
	}
	masters, err := platform.Masters(files)
	if err != nil {
		return SharedFiles{}, err
	}
	return SharedFiles{index, masters}, nil
}

// Files describes the shared files.
func (r *Run) Files() []entities.SharedFile { return r.config.Files.index.Files() }

// FindFile returns the number of the named one.
func (r *Run) FindFile(name string) (int, error) { return r.config.Files.index.Find(name) }

// Masters returns the endpoints at which the workload puts it.
func (r *Run) Masters(file int) []int { return r.config.Files.masters[file] }

// Catalog returns who knows where they are now.
func (r *Run) Catalog() Catalog { return r.config.Catalog() }

// Reads returns the numbers of the shared files that the task reads.
func (t *Task) Reads() []int32 {
	if t.limits == nil || t.limits.files == nil {
		return nil
	}
	return t.limits.files.reads
}

// StagesIn reports whether the task waits for any file, shared or not.
func (t *Task) StagesIn() bool { return len(t.Terms().StageIn)+len(t.Terms().Reads) > 0 }

// StagedOut returns the files that the task sends home: its own, and then a shared file that it writes once for each master copy.
func (t *Task) StagedOut() []entities.File {
	if t.limits == nil || t.limits.files == nil {
		return t.Terms().StageOut
	}
	return t.limits.files.stagedOut
}

// taskFiles are the shared files of a task.
type taskFiles struct {
	reads     []int32
	stagedOut []entities.File
}

// resolveFiles comes after the homes of the staged files have been found.
func (l *limits) resolveFiles(r *Run, terms *entities.Terms) error {
	if len(terms.Reads)+len(terms.Writes) == 0 {
		return nil
	}
	l.files = &taskFiles{make([]int32, len(terms.Reads)), slices.Clip(terms.StageOut)}
	for i, name := range terms.Reads {
		file, err := r.FindFile(name)
		if err != nil {
			return fmt.Errorf("reads: %w", err)
		}
		l.files.reads[i] = int32(file)
	}
	for _, name := range terms.Writes {
		file, err := r.FindFile(name)
		if err != nil {
			return fmt.Errorf("writes: %w", err)
		}
		spec := &r.Files()[file]
		for _, home := range spec.At {
			l.files.stagedOut = append(l.files.stagedOut, entities.File{Name: name, Bytes: spec.Bytes, Home: home})
		}
		l.homes = append(l.homes, r.Masters(file)...)
	}
	return nil
}

// A Copy is one that a broker has asked for.
type Copy struct{ File, Host int }

func (r *Run) replicate(file, host int) error {
	if file < 0 || file >= len(r.Files()) {
		return fmt.Errorf("it used file %d, of %d", file, len(r.Files()))
	} else if err := r.checkHost(host); err != nil {
		return err
	}
	r.effects.Copies = append(r.effects.Copies, Copy{file, host})
	return nil
}
