package owned

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gridloom/gridloom/internal/input"
)

// Move renames a file, but never onto another.
func Move(from, to string) error {
	if os.Link(from, to) == nil { // unlike a rename, it spares a file that has just appeared
		return os.Remove(from)
	}
	if Exists(to) {
		return InTheWay(to)
	}
	return os.Rename(from, to) // the file system has no links
}

// Write makes a file appear under its name only once it is whole. It replaces a file
// only if mayReplace says so.
func Write(path string, perm fs.FileMode, mayReplace func(path string) bool, write func(io.Writer) error) error {
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".simrun-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return input.Position{}.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = os.Remove(draft.Name()) }() // it may have been renamed
	if err = write(draft); err == nil {
		err = draft.Sync()
	}
	err = cmp.Or(err, draft.Close())
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == draft.Name() {
		return fmt.Errorf("cannot write %s: %w", path, failed.Err)
	} else if err != nil {
		return err
	}
	if err = Move(draft.Name(), path); err != nil && mayReplace(path) {
		return os.Rename(draft.Name(), path)
	}
	return err
}

// WriteBytes is Write for content that is at hand.
func WriteBytes(path string, perm fs.FileMode, mayReplace func(path string) bool, content []byte) error {
	return Write(path, perm, mayReplace, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}
