package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/traces"
)

// A Single is the result of one run, being written. Until it is published the
// folder shows nothing of it, and keeps any result that it has.
type Single struct {
	*Part
	dir, scratch string
	made         []string // folders that did not exist, innermost first
	manifest     *traces.Manifest
	contents     Contents
	overwrite    bool
}

// NewSingle begins a result in dir. It refuses a folder that holds another, unless
// told to overwrite it.
func NewSingle(dir string, manifest *traces.Manifest, contents Contents, overwrite bool) (*Single, error) {
	if err := checkVacant(dir, overwrite); err != nil {
		return nil, err
	}
	s := &Single{dir: dir, manifest: manifest, contents: contents, overwrite: overwrite}
	for missing := filepath.Clean(dir); !exists(missing) && missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
		s.made = append(s.made, missing)
	}
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		s.scratch, err = os.MkdirTemp(dir, scratchPrefix)
	}
	if err == nil {
		s.Part, err = newPart(s.scratch, manifest)
	}
	if err != nil {
		s.Close()
		return nil, input.Position{File: dir}.Errorf("cannot write a result here: %w", err)
	}
	return s, nil
}

const scratchPrefix = ".unfinished-"

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// checkVacant allows other files beside a result, but none in its way. Overwriting
// removes only what a manifest of ours shows to be a result.
func checkVacant(dir string, overwrite bool) error {
	at := input.Position{File: dir}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return at.Errorf("this is a file, and a result is a folder")
	}
	if _, err := traces.Open(dir); err == nil {
		if overwrite {
			return nil
		}
		return at.Errorf("it already holds a result; choose another folder, or replace it with --overwrite")
	}
	for _, name := range append(traces.Tables(), traces.ManifestFile) {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return at.Errorf("it holds %q, which is no part of a result and would be in the way; choose another folder", name)
		}
	}
	return nil
}

// Publish puts the run and its tables in place.
func (s *Single) Publish(run traces.Run) error {
	s.Add(run)
	if err := s.finish(); err != nil {
		return err
	}
	if err := errors.Join(s.moveInto(s.scratch), writeManifest(s.scratch, s.scratch, s.manifest), checkVacant(s.dir, s.overwrite)); err != nil {
		return err
	}
	if s.overwrite {
		if err := removeResult(s.dir); err != nil {
			return err
		}
	}
	if err := writeCopies(s.scratch, s.dir, s.manifest, s.contents); err != nil {
		return err
	}
	// Renaming onto a folder fails, so of two runs that race here only one wins.
	for _, name := range append(traces.Tables(), traces.ManifestFile) {
		if err := os.Rename(filepath.Join(s.scratch, name), filepath.Join(s.dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// SlurmJobs is the file of a result that lists the jobs submitted for it.
const SlurmJobs = "slurm/jobs"

// removeResult takes the manifest last, so that it can be repeated after a crash.
func removeResult(dir string) error {
	if err := errors.Join(removeCopies(dir), RemoveDerived(dir)); err != nil {
		return err
	}
	for _, name := range append(traces.Tables(), SlurmJobs, traces.ManifestFile) {
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// Close removes what was not published.
func (s *Single) Close() {
	if s.Part != nil {
		s.Discard()
	}
	s.Abandon()
}

// Abandon is Close for another goroutine than the one that writes.
func (s *Single) Abandon() {
	_ = os.RemoveAll(s.scratch) // a leftover is hidden, and harms nothing
	for _, dir := range s.made {
		_ = os.Remove(dir) // fails, as it should, if there is anything in it
	}
}
