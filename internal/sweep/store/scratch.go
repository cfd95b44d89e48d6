package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/base/lazy"
)

const scratchPrefix = ".unfinished-"

// Each process stages its parts in a hidden folder named after its machine, and
// holds a lock in it. The folder of a killed process is known by its free lock.

func thisMachine() string {
	name, _ := os.Hostname() // without one, all machines are taken as one
	return scratchPrefix + name + "-"
}

func (s *Shared) makeScratch() (err error) {
	if s.scratch, err = os.MkdirTemp(s.dir, thisMachine()); err != nil {
		return err
	}
	s.alive = newLock(filepath.Join(s.scratch, "alive"), os.O_CREATE)
	return s.alive.Lock()
}

// removeScratch removes the folders of dead processes. Some file systems do not
// show one machine's locks to another, so it leaves those of other machines until
// the sweep is complete, when nothing in them can be wanted.
func (s *Shared) removeScratch(complete bool) {
	prefix := thisMachine()
	if complete {
		prefix = scratchPrefix
	}
	entries, _ := os.ReadDir(s.dir) // leftovers are hidden, and harm nothing
	for _, entry := range entries {
		dir := filepath.Join(s.dir, entry.Name())
		if !strings.HasPrefix(entry.Name(), prefix) || !entry.IsDir() || !isScratch(dir) {
			continue
		}
		alive := newLock(filepath.Join(dir, "alive"), 0) // without that file it is no sweep's
		if free, _ := alive.TryLock(); free {
			_ = alive.Unlock()
			_ = os.RemoveAll(dir)
		}
	}
}

var scratchEntry = lazy.Regexp(`^(alive|draft|part-\d+)$`)

// isScratch reports whether a folder holds only what a sweep puts there.
func isScratch(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return !scratchEntry().MatchString(entry.Name()) })
}

// Close removes what was not committed.
func (s *Shared) Close() {
	if s.alive != nil {
		_ = s.locked(func() error { // nothing is lost if tidying fails
			_ = s.alive.Unlock()
			s.removeScratch(s.ledger.all == s.ledger.runs)
			return nil
		})
	}
}
