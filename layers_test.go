package gridloom_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/base/version"
)

// layers is the import order of the folders. A package imports only earlier layers, and what is in its own folder.
var layers = [][]string{
	{"internal/base"},
	{"sim", "internal/input"},
	{"units", "internal/resource"},
	{"power"},
	{"network"},
	{"entities"},
	{"internal/keys", "decisions", "traces", "replication"},
	{"workloads", "events"},
	{"internal/state", "define"},
	{"brokers"},
	{"internal/environment"},
	{"program"},
	{"internal/scenario"},
	{"simulation"},
	{"internal/sweep"},
	{"internal/studies", "internal/verify", "internal/gym"},
	{"internal/analysis"},
	{"internal/search"},
	{"experiment"},
	{"internal/web"},
	{"internal/testkit", "brokers/brokertest"},
	{"cmd"},
	{"examples", "bench", "api", "internal/web/testdata"},
}

// forbidden are imports that the order would allow, by folder.
var forbidden = map[string][]string{
	// The audit shares no logic with the simulator.
	"internal/verify": {"simulation", "internal/state", "internal/resource", "internal/sweep", "events", "brokers"},
}

// isPrivileged reports whether a built-in broker imports what a user's cannot, beyond plain utilities and the rule for what fits.
func isPrivileged(pkg, imported string) bool {
	_, folder := layerOf(pkg)
	_, from := layerOf(imported)
	return folder == "brokers" && pkg != folder && strings.HasPrefix(from, "internal/") && !slices.Contains([]string{"internal/base", "internal/resource"}, from)
}

// layerOf returns the innermost folder of the order that has a package, and its layer, or -1.
func layerOf(pkg string) (layer int, folder string) {
	layer = -1
	for i, folders := range layers {
		for _, name := range folders {
			if strings.HasPrefix(pkg+"/", name+"/") && len(name) > len(folder) {
				layer, folder = i, name
			}
		}
	}
	return layer, folder
}

func TestImportOrder(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if nested, _ := filepath.Glob(filepath.Join(path, "go.mod")); err == nil && entry.IsDir() && path != "." && nested != nil {
			return fs.SkipDir // a user's own module
		} else if err == nil && entry.Name() == "node_modules" {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || path == "doc.go" {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		pkg := filepath.ToSlash(filepath.Dir(path))
		layer, folder := layerOf(pkg)
		if layer < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
			imported, ours := strings.CutPrefix(imported, version.Module+"/")
			if !ours || imported == "examples" { // that package is only files
				continue
			}
			checked++
			if below, from := layerOf(imported); below >= layer && from != folder || slices.Contains(forbidden[folder], from) || isPrivileged(pkg, imported) {
				t.Errorf("%s must not import %s", path, imported)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("%d imports checked: %v", checked, err)
	}
}
