package files

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/web/view"
)

// Upload writes a file. It replaces one only if told to.
func (s *Store) Upload(name string, content io.Reader, replace bool) (Entry, error) {
	path, err := s.write(name, content, func() error {
		if replace {
			return nil
		}
		return Taken(name)
	})
	if err != nil {
		return Entry{}, err
	}
	return s.entry(path)
}

// Save writes a text. It replaces a file only if that has the given version.
func (s *Store) Save(name, text, replaces string) (Text, error) {
	path, err := s.write(name, strings.NewReader(text), func() error {
		if replaces == "" {
			return Taken(name)
		} else if old, err := s.Read(name); err != nil || old.Version != replaces {
			return view.Errorf(http.StatusConflict, "%s has changed since it was opened; open it again, or choose another name", name)
		}
		return nil
	})
	return textOf(path, []byte(text)), err
}

// Taken is the error for a name that something has already.
func Taken(name string) error {
	return view.Errorf(http.StatusConflict, "%s exists already; choose another name", name)
}

// write lets a file appear under its name only once it is whole.
func (s *Store) write(name string, content io.Reader, mayReplace func() error) (string, error) {
	path, err := s.Writable(name)
	if err != nil {
		return "", err
	} else if s.Has(path) { // say so before a long upload
		if err := mayReplace(); err != nil {
			return "", err
		}
	}
	failed := func(err error) error {
		if _, isProblem := errors.AsType[*view.Problem](err); isProblem || err == nil {
			return err
		}
		return input.Position{File: name}.Errorf("cannot write it: %w", s.cause(err))
	}
	draft, err := s.draft(filepath.Dir(path), content)
	defer func() { _ = s.Folder.Remove(draft) }() // it may have been renamed
	if err == nil {
		err = s.Folder.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err == nil {
		err = s.place(draft, path, mayReplace)
	}
	return path, failed(err)
}

// draft writes into the nearest folder that exists, which is on the same file system.
func (s *Store) draft(dir string, content io.Reader) (name string, _ error) {
	for dir != "." && !s.Has(dir) {
		dir = filepath.Dir(dir)
	}
	name = filepath.Join(dir, ".simrun-"+rand.Text())
	file, err := s.Folder.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return name, err
	}
	if _, err = io.Copy(file, content); err == nil {
		err = file.Sync()
	}
	return name, cmp.Or(err, file.Close())
}

func (s *Store) place(draft, path string, mayReplace func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Folder.Link(draft, path) == nil { // unlike a rename, it spares a file that has just appeared
		return nil
	} else if s.Has(path) { // or else the file system has no links
		if err := mayReplace(); err != nil {
			return err
		}
	}
	return s.Folder.Rename(draft, path)
}

// Has reports whether anything is at a path, a broken link included.
func (s *Store) Has(path string) bool {
	_, err := s.Folder.Lstat(path)
	return err == nil
}

// codeEndings are those of files that a broker's program, or the next build of this one, would run unasked.
var codeEndings = []string{".py", ".pyc", ".pyw", ".pyd", ".pth", ".so", ".dylib", ".dll", ".exe", ".bat", ".cmd", ".sh", ".go"}

// Writable returns the path of a name under which the page may make a file or a result.
func (s *Store) Writable(name string) (string, error) {
	path, err := visiblePath(name)
	if err != nil {
		return "", err
	}
	refuse := func(why string) (string, error) {
		return "", view.Errorf(http.StatusForbidden, "cannot write %.200q: %s", name, why)
	}
	switch {
	case !utf8.ValidString(path) || strings.ContainsFunc(path, unicode.IsControl) || strings.TrimRight(path, ". ") != path:
		return refuse("a name must be plain text, and not end in a dot or a space")
	case isMark(filepath.Base(path)):
		return refuse("that name marks a result")
	case slices.Contains(codeEndings, strings.ToLower(filepath.Ext(path))) || s.isProgram(path):
		return refuse("the page takes scenarios and data, but no programs")
	}
	dir := "."
	for _, step := range steps(path) {
		// The served folder has room for other files even if it is a result.
		if s.isResult(dir) && (dir != "." || isOfResult(step)) {
			return refuse("it would be part of a result")
		}
		dir = filepath.Join(dir, step)
		if info, err := s.Folder.Lstat(dir); err == nil && info.Mode().Type()&^fs.ModeDir != 0 {
			return refuse(filepath.ToSlash(dir) + " is a link or a device")
		}
	}
	return path, nil
}

func (s *Store) isProgram(path string) bool {
	info, err := s.Folder.Stat(path)
	return err == nil && slices.ContainsFunc(s.Programs, func(program string) bool {
		other, err := os.Stat(program)
		return err == nil && !other.IsDir() && os.SameFile(info, other)
	})
}
