// Package confined opens files as package os does, until [To] confines the process to a folder. Whatever reads
// a path that a user's file or request may have given goes through it.
package confined

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
)

// ErrOutside is the same whether or not anything is at the path.
var ErrOutside = errors.New("it is outside the served folder, or behind a link that is absolute or leads out; put a copy in the folder")

var errSpecial = errors.New("it is neither a plain file nor a folder")

// A Folder is the only place in which its methods find anything.
type Folder struct {
	*os.Root
	Dir string // absolute, without links

	given  string // absolute, as the user has named it
	escape error  // os.Root's, which it does not export
}

// OpenFolder opens a folder, which the caller must close.
func OpenFolder(dir string) (f *Folder, err error) {
	f = &Folder{}
	if f.given, err = filepath.Abs(dir); err != nil {
		return nil, err
	} else if f.Dir, err = filepath.EvalSymlinks(f.given); err != nil {
		return nil, err
	} else if f.Root, err = os.OpenRoot(f.Dir); err != nil {
		return nil, err
	}
	_, err = f.Lstat("..")
	f.escape = errors.Unwrap(err)
	return f, nil
}

// Explain words an error of the folder's methods for the user.
func (f *Folder) Explain(path string, err error) error {
	if errors.Is(err, f.escape) {
		err = ErrOutside
	} else if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	} else if err == nil {
		return nil
	}
	return &fs.PathError{Op: "open", Path: path, Err: err}
}

// local returns the name within the folder of a path that may be absolute.
func (f *Folder) local(path string) string {
	for _, dir := range []string{f.Dir, f.given} {
		if name, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(name) {
			return name
		}
	}
	return path
}

// OpenPlain opens a file or a folder, but no pipe or device, which could block or lead elsewhere.
func (f *Folder) OpenPlain(path string) (file *os.File, err error) {
	info, err := f.Stat(f.local(path))
	if err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		err = errSpecial
	} else if err == nil {
		file, err = f.Open(f.local(path))
	}
	return file, f.Explain(path, err)
}

var only atomic.Pointer[Folder]

// To confines the process to a folder, which must be its working folder. With nil, it is free again.
func To(folder *Folder) { only.Store(folder) }

// On reports whether the process is confined.
func On() bool { return only.Load() != nil }

// Open is [os.Open].
func Open(path string) (*os.File, error) {
	if f := only.Load(); f != nil {
		return f.OpenPlain(path)
	}
	return os.Open(path)
}

// Stat is [os.Stat].
func Stat(path string) (fs.FileInfo, error) {
	if f := only.Load(); f != nil {
		info, err := f.Stat(f.local(path))
		return info, f.Explain(path, err)
	}
	return os.Stat(path)
}

// Check returns an error if the path leads outside. Nothing need be there.
func Check(path string) error {
	if !On() {
		return nil
	} else if _, err := Stat(path); errors.Is(err, ErrOutside) {
		return err
	}
	return nil
}

// ReadFile is [os.ReadFile].
func ReadFile(path string) ([]byte, error) {
	if !On() {
		return os.ReadFile(path)
	}
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(file)
	return data, errors.Join(err, file.Close())
}

// ReadDir is [os.ReadDir].
func ReadDir(path string) ([]fs.DirEntry, error) {
	if !On() {
		return os.ReadDir(path)
	}
	folder, err := Open(path)
	if err != nil {
		return nil, err
	}
	entries, err := folder.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, errors.Join(err, folder.Close())
}

// Glob is [filepath.Glob].
func Glob(pattern string) ([]string, error) {
	f := only.Load()
	if f == nil {
		return filepath.Glob(pattern)
	}
	name := filepath.Clean(f.local(pattern))
	if !filepath.IsLocal(name) {
		return nil, ErrOutside
	}
	paths, err := fs.Glob(f.FS(), filepath.ToSlash(name))
	for i, path := range paths {
		paths[i] = filepath.Join(strings.TrimSuffix(filepath.Clean(pattern), name), filepath.FromSlash(path))
	}
	return paths, err
}
