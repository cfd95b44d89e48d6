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

	"github.com/gridloom/gridloom/internal/version"
)

// layers is the import order: a package imports only earlier layers, and its own
// layer's packages below its folder. A name ending in / stands for all below it.
var layers = [][]string{
	{"internal/pq", "internal/resource", "internal/stock", "internal/tick", "internal/null", "internal/input", "internal/text", "internal/version", "internal/proptest", "internal/publicdata", "internal/stats"},
	{"sim"},
	{"units"},
	{"power"},
	{"internal/fluid", "internal/config"},
	{"network", "internal/jsonschema", "internal/tabular"},
	{"entities"},
	{"internal/listing", "internal/disruption", "internal/recipe"},
	{"decisions"},
	{"events"},
	{"internal/state"},
	{"workloads", "workloads/"},
	{"traces", "internal/inventory"},
	{"internal/owned"},
	{"brokers"},
	{"brokers/internal/"},
	{"brokers/dag", "brokers/comm", "brokers/cloud", "brokers/grid", "brokers/bag", "brokers/batch", "brokers/energy", "brokers/refine"},
	{"internal/scenario", "internal/store", "internal/compare"},
	{"simulation/internal/steps", "simulation/internal/meter", "simulation/internal/record"},
	{"simulation/internal/data", "simulation/internal/cluster/compute"},
	{"simulation/internal/cluster"},
	{"simulation/internal/engine"},
	{"simulation"},
	{"internal/trial", "internal/timeline"},
	{"internal/sweep", "internal/slurm", "internal/scaffold", "internal/studies"},
	{"internal/verify", "internal/figure"},
	{"experiment", "internal/report", "internal/promises"},
	{"brokers/brokertest", "internal/runtest"},
	{"cmd/simrun/cli"},
	{"cmd/simrun", "examples/", "bench/", "api/testdata/"},
}

// forbidden are imports that the order would allow.
var forbidden = map[string][]string{
	// The audit shares no logic with the simulator.
	"internal/verify": {"simulation", "internal/state", "internal/resource", "internal/fluid", "internal/trial", "experiment", "brokers"},
}

// isPrivileged reports whether a built-in broker imports what a user's cannot, beyond plain utilities.
func isPrivileged(pkg, imported string) bool {
	builtIn := strings.HasPrefix(pkg, "brokers/") && pkg != "brokers/brokertest"
	return builtIn && strings.HasPrefix(imported, "internal/") && layerOf(imported) > 0
}

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(layer []string) bool {
		return slices.ContainsFunc(layer, func(name string) bool {
			return name == pkg || strings.HasSuffix(name, "/") && strings.HasPrefix(pkg, name)
		})
	})
}

func TestImportOrder(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if nested, _ := filepath.Glob(filepath.Join(path, "go.mod")); err == nil && entry.IsDir() && path != "." && nested != nil {
			return fs.SkipDir // a user's own module
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || path == "doc.go" {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		pkg := filepath.ToSlash(filepath.Dir(path))
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
			imported, ours := strings.CutPrefix(imported, version.Module+"/")
			if !ours {
				continue
			}
			checked++
			inside := strings.HasPrefix(pkg, "workloads") && strings.HasPrefix(imported, "workloads/")
			if layerOf(imported) >= layerOf(pkg) && !inside || slices.Contains(forbidden[pkg], imported) || isPrivileged(pkg, imported) {
				t.Errorf("%s must not import %s", path, imported)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("%d imports checked: %v", checked, err)
	}
}
