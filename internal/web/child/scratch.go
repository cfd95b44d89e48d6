package child

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// A server holds a lock in each folder for temporary files, so those of a killed one are known by their free locks.
const (
	scratchPrefix = OwnFolder + "/tmp-"
	lockName      = "alive"
)

func (l *Launcher) lockOf(dir, name string, flag int) *flock.Flock {
	return flock.New(filepath.Join(l.Folder.Dir, dir, name), flock.SetFlag(os.O_RDWR|flag))
}

// Scratch makes a folder for temporary files. If it cannot, as where nothing may be written, nor can they be.
func (l *Launcher) Scratch() (dir string, remove func()) {
	dir = filepath.FromSlash(scratchPrefix + rand.Text())
	if l.Folder.MkdirAll(dir, 0o777) != nil {
		return dir, func() {}
	}
	// The lock gets its name once it is held. Where that fails, the folder is only never taken for a leftover.
	lock := l.lockOf(dir, "new", os.O_CREATE)
	if lock.Lock() == nil {
		_ = l.Folder.Rename(filepath.Join(dir, "new"), filepath.Join(dir, lockName))
	}
	return dir, func() {
		_ = lock.Unlock()
		_ = l.Folder.RemoveAll(dir) // a leftover is hidden, and harms nothing
	}
}

// RemoveLeftovers removes the temporary files of servers that were killed.
func (l *Launcher) RemoveLeftovers() {
	dirs, _ := fs.Glob(l.Folder.FS(), scratchPrefix+"*") // the pattern is well-formed
	for _, dir := range dirs {
		if info, err := l.Folder.Lstat(filepath.Join(dir, lockName)); err != nil || !info.Mode().IsRegular() {
			continue
		}
		lock := l.lockOf(dir, lockName, 0)
		if free, _ := lock.TryLock(); free {
			_ = lock.Unlock()
			_ = l.Folder.RemoveAll(dir)
		}
	}
}
