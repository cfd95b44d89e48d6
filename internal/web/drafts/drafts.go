// Package drafts keeps the editor's unsaved scenarios in a hidden file of the served folder. The browser's
// storage cannot: it belongs to one port, and the next server may have another.
package drafts

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"sync"

	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/internal/web/child"
	"github.com/gridloom/gridloom/internal/web/view"
)

const (
	fileName = child.OwnFolder + "/drafts.json"
	largest  = 4 * view.LargestRequest
)

// A Draft is a scenario as it stands in the editor.
type Draft struct {
	Path     string `json:"path"`              // of the file that it is an edit of, or would be saved as
	Version  string `json:"version,omitempty"` // of that file, if there is one
	Text     string `json:"text"`
	Modified int64  `json:"modified"` // in milliseconds since 1970

	// Two tabs may edit one draft.
	Editor string `json:"editor,omitempty"` // is new each time that the draft is opened
	Base   int64  `json:"base,omitempty"`   // what Modified was then
}

// Drafts are by the ids that the page gives them.
type Drafts = map[string]*Draft

// A Store is the drafts of a folder.
type Store struct {
	Folder *confined.Folder
	mu     sync.Mutex
}

// List answers with all drafts.
func (s *Store) List(*http.Request) (Drafts, error) {
	drafts := Drafts{}
	file, err := s.Folder.OpenPlain(fileName)
	if errors.Is(err, fs.ErrNotExist) {
		return drafts, nil
	} else if err == nil {
		err = cmp.Or(json.NewDecoder(io.LimitReader(file, largest)).Decode(&drafts), file.Close())
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the drafts in %s; mend or delete that file: %w", fileName, err)
	}
	return drafts, nil
}

// Change keeps the request's drafts, and discards those that are null.
func (s *Store) Change(r *http.Request) (none struct{}, _ error) {
	var changes Drafts
	if err := view.Read(r, &changes); err != nil {
		return none, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	old, err := s.List(r)
	if err != nil {
		return none, err
	}
	drafts := Drafts{}
	maps.Copy(drafts, old)
	for id, d := range changes {
		keep(drafts, id, d)
	}
	maps.DeleteFunc(drafts, func(_ string, d *Draft) bool { return d == nil })
	return none, s.write(drafts)
}

// keep sets aside edits that a draft's editor has not seen, as a draft of their own.
func keep(drafts Drafts, id string, d *Draft) {
	if old := drafts[id]; d != nil && old != nil && old.Editor != d.Editor && old.Modified != d.Base {
		drafts[id+"-"+old.Editor] = old
		delete(drafts, id+"-"+d.Editor) // an earlier state of d
	}
	drafts[id] = d
}

// write replaces the file whole, and leaves none if there are no drafts.
func (s *Store) write(drafts Drafts) error {
	if len(drafts) == 0 {
		if err := s.Folder.Remove(fileName); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	content, err := json.Marshal(drafts)
	if err != nil {
		return err
	} else if len(content) > largest {
		return view.Errorf(http.StatusRequestEntityTooLarge, "the drafts would take more than %d MiB; save or discard some", largest>>20)
	}
	partial := fileName + "." + rand.Text()
	defer func() { _ = s.Folder.Remove(partial) }() // it may have been renamed
	if err := cmp.Or(s.Folder.MkdirAll(child.OwnFolder, 0o777), s.Folder.WriteFile(partial, content, 0o600)); err != nil {
		return fmt.Errorf("cannot write the drafts: %w", err)
	}
	return s.Folder.Rename(partial, fileName)
}
