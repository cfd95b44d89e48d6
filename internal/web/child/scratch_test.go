package child

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/gridloom/gridloom/internal/input/confined"
)

func TestOnlyLeftoversAreRemoved(t *testing.T) {
	folder, err := confined.OpenFolder(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = folder.Close() })
	l, left := &Launcher{Folder: folder}, scratchPrefix+"left"
	inUse, remove := l.Scratch()
	defer remove()
	if err := errors.Join(folder.Mkdir(left, 0o777), folder.WriteFile(filepath.Join(left, lockName), nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	l.RemoveLeftovers()
	for dir, stays := range map[string]bool{inUse: true, left: false} {
		if _, err := folder.Stat(dir); (err == nil) != stays {
			t.Errorf("%s: %v", dir, err)
		}
	}
}
