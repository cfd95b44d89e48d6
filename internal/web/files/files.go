// Package files lists, reads and writes the user's files in the served folder.
package files

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/internal/web/view"
)

// A Store is the served folder, without what is hidden or part of a result.
type Store struct {
	Folder   *confined.Folder
	Programs []string // absolute paths of files that the server's children run

	mu sync.Mutex // held from the last check of a name until a file has it
}

// An Entry is a file in a list.
type Entry struct {
	Path     string    `json:"path"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
}

// A List may lack files, if the folder has very many.
type List struct {
	Files     []Entry `json:"files"`
	Truncated bool    `json:"truncated"`
}

const mostListed = 5000

// List returns the files nearest to the top first.
func (s *Store) List() List {
	list := List{Files: []Entry{}}
	list.Truncated = !Walk(s.Folder, func(dir string, entries []fs.DirEntry) bool {
		isResult := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return isMark(e.Name()) }) && s.isResult(dir)
		for _, entry := range entries {
			if entry.IsDir() || isResult && (dir != "." || isOfResult(entry.Name())) {
				continue
			} else if found, err := s.entry(filepath.Join(dir, entry.Name())); err == nil { // or it is a link that leads outside
				list.Files = append(list.Files, found)
			}
			if len(list.Files) == mostListed {
				return false
			}
		}
		return true
	})
	return list
}

func (s *Store) entry(path string) (Entry, error) {
	info, err := s.Folder.Stat(path)
	if err != nil {
		return Entry{}, err
	} else if !info.Mode().IsRegular() {
		return Entry{}, fs.ErrInvalid
	}
	return Entry{filepath.ToSlash(path), info.Size(), info.ModTime()}, nil
}

// A Text is a file for the editor.
type Text struct {
	Path    string `json:"path"`
	Text    string `json:"text"`
	Version string `json:"version"`
}

func textOf(path string, content []byte) Text {
	return Text{filepath.ToSlash(path), string(content), fmt.Sprintf("%x", sha256.Sum256(content))}
}

// Read returns a file that the editor can hold.
func (s *Store) Read(name string) (Text, error) {
	path, err := visiblePath(name)
	if err != nil {
		return Text{}, err
	}
	content, err := s.head(path, view.LargestRequest+1)
	switch at := (input.Position{File: name}); {
	case err != nil:
		return Text{}, at.Locate(err)
	case len(content) > view.LargestRequest:
		return Text{}, at.Errorf("it is larger than the editor's limit of %d MiB", view.LargestRequest>>20)
	case !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0:
		return Text{}, at.Errorf("it is not UTF-8 text")
	}
	return textOf(path, content), nil
}

// head returns the beginning of a file, or an error that does not name it.
func (s *Store) head(path string, size int64) ([]byte, error) {
	file, err := s.Folder.OpenPlain(path)
	if err != nil {
		return nil, s.cause(err)
	}
	defer func() { _ = file.Close() }() // it was only read
	content, err := io.ReadAll(io.LimitReader(file, size))
	return content, s.cause(err)
}

func (s *Store) cause(err error) error {
	if failed, ok := s.Folder.Explain("", err).(*fs.PathError); ok { //nolint:errorlint // Explain makes it
		return failed.Err
	}
	return nil
}

func visiblePath(name string) (string, error) {
	path, err := view.Path(name)
	if err == nil && slices.ContainsFunc(steps(path), isHidden) {
		err = view.Errorf(http.StatusForbidden, "%.200q is hidden, or no file; the page leaves names that begin with a dot alone", name)
	}
	return path, err
}

func steps(path string) []string { return strings.Split(filepath.ToSlash(filepath.Clean(path)), "/") }

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }
