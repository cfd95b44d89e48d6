package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/sweep/owned"
	"github.com/gridloom/gridloom/traces"
)

// Shared is the result of a sweep, which any number of processes may add to, at
// once or one after another. It is safe for concurrent use.
//
// A run is finished when it is in a file of the runs table; there is no other
// record. Parts are committed under a lock on the folder, and only if none of
// their runs is there yet.
type Shared struct {
	Manifest *traces.Manifest

	dir, scratch string
	alive        *flock.Flock // held on the scratch folder while this process uses it

	mu     sync.Mutex // guards the rest
	lock   *flock.Flock
	ledger ledger
}

// OpenShared begins or resumes a sweep. It refuses a folder that holds another
// result, unless told to overwrite that. Tally counts only the runs that are mine.
func OpenShared(dir string, manifest *traces.Manifest, contents Contents, overwrite bool, mine func(runID int64) bool) (*Shared, error) {
	s := &Shared{
		Manifest: manifest, dir: dir, lock: newLock(filepath.Join(dir, lockFile), os.O_CREATE),
		ledger: ledger{runs: manifest.Runs, mine: mine, read: map[string]bool{}},
	}
	if err := checkConfined(dir); err != nil {
		return nil, err
	} else if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, input.Position{File: dir}.Errorf("cannot write a result here: %w", err)
	}
	err := s.locked(func() error {
		s.removeScratch(false)
		if err := s.makeScratch(); err != nil {
			return err
		}
		if err := s.adopt(contents, overwrite); err != nil {
			return err
		}
		return s.catchUp()
	})
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// newLock opens its file for writing, as NFS refuses an exclusive lock on any other: see flock(2).
func newLock(path string, flag int) *flock.Flock {
	return flock.New(path, flock.SetFlag(os.O_RDWR|flag), flock.SetPermissions(0o666))
}

func (s *Shared) locked(work func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.lock.Lock(); err != nil {
		return fmt.Errorf("cannot lock %s; a sweep needs a file system with locks: %w", s.lock.Path(), err)
	}
	return errors.Join(work(), s.lock.Unlock())
}

// adopt takes over the folder's manifest if it is of the same sweep, or writes ours.
func (s *Shared) adopt(contents Contents, overwrite bool) error {
	if old := owned.Result(s.dir); old != nil {
		changed := differences(old, s.Manifest)
		if changed == "" {
			s.Manifest = old
			return nil
		} else if !overwrite {
			return input.Position{File: s.dir}.Errorf("cannot resume: %s; choose another folder, or start over with --overwrite", changed)
		}
	}
	old, err := toReplace(s.dir, s.Manifest, overwrite)
	if err != nil {
		return err
	}
	if err := remove(old); err != nil {
		return err
	}
	if err := writeCopies(s.dir, s.Manifest, contents); err != nil {
		return err
	}
	return writeManifest(s.dir, s.Manifest)
}

// ForgetFailures removes the parts that have failed runs, so that their runs are made
// again. No other process may be at work in the folder.
func (s *Shared) ForgetFailures() error {
	return s.locked(func() error {
		var paths []string
		for _, name := range s.ledger.withFailures {
			path := filepath.Join(s.dir, "runs", name)
			if err := owned.Claim(path, owned.IsPart); err != nil {
				return err
			}
			paths = append(paths, path)
		}
		if err := remove(paths); err != nil {
			return err
		}
		s.ledger = ledger{runs: s.ledger.runs, mine: s.ledger.mine, read: map[string]bool{}}
		return s.catchUp()
	})
}

// FixShards records the number of Slurm shards, unless jobs have been submitted with
// another, and returns the one that holds.
func (s *Shared) FixShards(shards int) (int, error) {
	err := s.locked(func() error {
		current, err := traces.Open(s.dir)
		if err != nil {
			return err
		} else if current.Manifest.SlurmShards != 0 && owned.IsJobList(jobList(s.dir)) {
			shards = current.Manifest.SlurmShards
			return nil
		}
		current.Manifest.SlurmShards = shards
		return writeManifest(s.dir, &current.Manifest)
	})
	return shards, err
}

// catchUp reads the finished runs. Until all are read, no file is known to be an orphan.
func (s *Shared) catchUp() error {
	if err := s.ledger.refresh(s.dir); err != nil {
		return err
	}
	return s.removeOrphans()
}

// removeOrphans removes detail files whose part was never committed.
func (s *Shared) removeOrphans() error {
	var orphans []string
	for _, table := range s.Manifest.Tables()[1:] {
		entries, _ := os.ReadDir(filepath.Join(s.dir, table)) // it may not exist
		for _, entry := range entries {
			if path := filepath.Join(s.dir, table, entry.Name()); !s.ledger.read[entry.Name()] && owned.IsPart(path) {
				orphans = append(orphans, path)
			}
		}
	}
	return remove(orphans)
}

// NewPart returns an empty part.
func (s *Shared) NewPart() (*Part, error) { return newPart(s.scratch, s.Manifest) }

// Commit adds a part to the result, and discards it. If another process has
// committed any of its runs, it adds nothing, and the others stay unfinished.
func (s *Shared) Commit(p *Part) error {
	defer p.Discard()
	if len(p.runs) == 0 {
		return nil
	}
	written := p.finish()
	return s.locked(func() error {
		if err := errors.Join(s.checkUnchanged(), s.ledger.refresh(s.dir)); err != nil {
			return err
		}
		for _, run := range p.runs {
			if s.ledger.has(run.RunID) {
				return nil
			}
		}
		if written != nil {
			return written
		}
		if err := errors.Join(s.removeOrphans(), p.moveInto(s.dir)); err != nil {
			return err
		}
		s.ledger.read[p.name()] = true
		for i := range p.runs {
			s.ledger.add(&p.runs[i])
		}
		return nil
	})
}

// checkUnchanged keeps our runs out of a sweep that has overwritten ours.
func (s *Shared) checkUnchanged() error {
	current, err := traces.Open(s.dir)
	if err == nil && differences(&current.Manifest, s.Manifest) != "" {
		err = fmt.Errorf("%s now holds another result", s.dir)
	}
	return err
}

// Refresh takes note of what other processes have committed.
func (s *Shared) Refresh() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ledger.refresh(s.dir)
}

// Has reports whether a run is finished, as far as is known.
func (s *Shared) Has(runID int64) bool { return s.ledger.has(runID) }

// Tally counts the finished runs that are mine.
func (s *Shared) Tally() Tally {
	s.mu.Lock()
	defer s.mu.Unlock()
	tally := s.ledger.tally
	tally.Warnings = slices.Clone(tally.Warnings)
	return tally
}
