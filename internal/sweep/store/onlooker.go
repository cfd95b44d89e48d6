package store

import (
	"path/filepath"
	"strings"

	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/traces"
)

// What a process can learn about a result that others make, without writing to it.

// Count counts the finished runs.
func Count(result *traces.Result) (Tally, error) {
	l := ledger{runs: result.Manifest.Runs, mine: func(int64) bool { return true }, read: map[string]bool{}}
	err := l.refresh(result.Dir)
	return l.tally, err
}

// IsStaging reports whether an entry of a result's folder is named as those that hold what is not committed yet.
func IsStaging(name string) bool { return strings.HasPrefix(name, scratchPrefix) }

// InUse reports whether a process is at work on the sweep in a folder, as far as this machine sees its locks.
func InUse(dir string) bool {
	entries, _ := confined.ReadDir(dir) // without the folder, none is
	for _, entry := range entries {
		if !IsStaging(entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name(), "alive")
		if info, err := confined.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		alive := newLock(path, 0)
		if free, err := alive.TryRLock(); free {
			_ = alive.Unlock() // it goes with the file
		} else if err == nil {
			return true
		}
	}
	return false
}
