package gridloom_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestReadersAreConfined keeps `simrun serve` in its folder: whatever follows a user's paths opens them through package confined.
func TestReadersAreConfined(t *testing.T) {
	// These start programs, keep the files of results, or are not part of a run or a view.
	free := []string{
		"api", "bench", "cmd", "examples", "program", "web", "internal/testkit", "internal/input/confined", "internal/sweep", "internal/web/child", "internal/web/files",
	}
	unconfined := regexp.MustCompile(`\b(os\.(Open|OpenFile|OpenRoot|ReadFile|ReadDir|Stat|Lstat|DirFS)|filepath\.(Glob|Walk|WalkDir)|parquet\.ReadFile)[([]`)
	checked := 0
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (slices.Contains(free, filepath.ToSlash(path)) || entry.Name() == "node_modules") {
			return fs.SkipDir
		} else if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		if call := unconfined.FindSubmatch(source); call != nil {
			t.Errorf("%s calls %s; use package confined", path, call[1])
		}
		checked++
		return err
	})
	if err != nil || checked == 0 {
		t.Fatalf("%d files checked: %v", checked, err)
	}
}
