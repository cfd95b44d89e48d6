package drafts

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/input/confined"
)

func newStore(t *testing.T) (s *Store, file string, change func(body string) error) {
	folder, err := confined.OpenFolder(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = folder.Close() })
	s = &Store{Folder: folder}
	return s, filepath.Join(folder.Dir, fileName), func(body string) error {
		_, err := s.Change(httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)))
		return err
	}
}

func TestChangesLeaveOtherDraftsAlone(t *testing.T) {
	s, file, change := newStore(t)
	for _, body := range []string{`{"x": null}`, `{"a": {"text": "1"}, "b": {"text": "2"}}`, `{"c": {"text": "3"}, "a": null}`} {
		if err := change(body); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := (&Store{Folder: s.Folder}).List(nil); err != nil || len(got) != 2 || got["b"].Text != "2" || got["c"].Text != "3" {
		t.Errorf("the drafts are %v, %v", got, err)
	}
	err := change(`{"b": null, "c": null}`)
	if left, _ := os.ReadDir(filepath.Dir(file)); err != nil || len(left) > 0 {
		t.Errorf("without drafts, the folder has %v, %v", left, err)
	}
}

func TestTwoTabsKeepTheirEdits(t *testing.T) {
	s, _, change := newStore(t)
	for now, step := range []struct {
		editor string
		base   int
		want   map[string]string
	}{
		{"first", 0, map[string]string{"d": "1"}},
		{"reloaded", 1, map[string]string{"d": "2"}},
		{"other", 1, map[string]string{"d": "3", "d-reloaded": "2"}},
		{"other", 1, map[string]string{"d": "4", "d-reloaded": "2"}},
		{"reloaded", 1, map[string]string{"d": "5", "d-other": "4"}},
	} {
		if err := change(fmt.Sprintf(`{"d": {"text": "%d", "modified": %[1]d, "editor": %q, "base": %d}}`, now+1, step.editor, step.base)); err != nil {
			t.Fatal(err)
		}
		drafts, err := s.List(nil)
		if err != nil || !maps.EqualFunc(drafts, step.want, func(d *Draft, text string) bool { return d.Text == text }) {
			t.Errorf("after edit %d the drafts are %v, want %v: %v", now+1, drafts, step.want, err)
		}
	}
}

func TestADamagedFileIsNotOverwritten(t *testing.T) {
	_, file, change := newStore(t)
	const damaged = `{"a": {"text": "work`
	if err := errors.Join(os.Mkdir(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(damaged), 0o600)); err != nil {
		t.Fatal(err)
	}
	err := change(`{"b": {}}`)
	if kept, _ := os.ReadFile(file); err == nil || !strings.Contains(err.Error(), fileName) || string(kept) != damaged {
		t.Errorf("the file has %q after %v", kept, err)
	}
}
