package view_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/web/view"
)

func FuzzPath(f *testing.F) {
	for _, seed := range []string{"", ".", "a/b", "a/../..", "/etc", "-", "--out=x", "a/../-h", "a\x00", `..\a`, "./-"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		path, err := view.Path(name)
		if err != nil {
			return
		}
		const folder = "served"
		if whole := filepath.Join(folder, path); whole != folder && !strings.HasPrefix(whole, folder+string(filepath.Separator)) || filepath.IsAbs(path) || path[0] == '-' {
			t.Errorf("%q became %q, which is outside or a flag", name, path)
		}
		if again, err := view.Path(path); again != path {
			t.Errorf("%q became %q, and then %q (%v)", name, path, again, err)
		}
	})
}
