package store

import (
	"os"
	"path/filepath"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/sweep/groups"
	"github.com/gridloom/gridloom/internal/sweep/owned"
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
	jobs         groups.Tally
}

// NewSingle begins a result in dir. It refuses a folder that holds another, unless
// told to overwrite it.
func NewSingle(dir string, manifest *traces.Manifest, contents Contents, overwrite bool) (*Single, error) {
	if err := checkConfined(dir); err != nil {
		return nil, err
	} else if _, err := toReplace(dir, manifest, overwrite); err != nil {
		return nil, err
	}
	s := &Single{dir: dir, manifest: manifest, contents: contents, overwrite: overwrite}
	for missing := filepath.Clean(dir); !owned.Exists(missing) && missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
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

// Sink returns where the run's detail rows go.
func (s *Single) Sink() *traces.Sink { return s.jobs.Before(s.Part.Sink()) }

// Publish puts the run and its tables in place.
func (s *Single) Publish(run traces.Run) error {
	s.Add(run, s.jobs.Rows(run.RunID))
	if err := s.finish(); err != nil {
		return err
	}
	if err := writeManifest(s.scratch, s.manifest); err != nil {
		return err
	}
	replaces := s.overwrite && owned.Result(s.dir) != nil
	old, err := toReplace(s.dir, s.manifest, replaces)
	if err != nil {
		return err
	}
	if replaces {
		old = append(old, filepath.Join(s.dir, traces.ManifestFile))
	}
	if err := remove(old); err != nil {
		return err
	}
	if err := writeCopies(s.dir, s.manifest, s.contents); err != nil {
		return err
	}
	// No file is moved onto another, so of two runs that race here only one wins.
	if err := s.moveInto(s.dir); err != nil {
		return err
	}
	return owned.Move(filepath.Join(s.scratch, traces.ManifestFile), filepath.Join(s.dir, traces.ManifestFile))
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
