package verify_test

import (
	"go/build"
	"slices"
	"strings"
	"testing"
)

// An audit that borrowed the simulator's logic would share its faults.
func TestImportsOnlyDescriptions(t *testing.T) {
	allowed := []string{"entities", "network", "power", "traces", "units", "internal/input/config", "internal/input/confined", "internal/input", "internal/base/null", "internal/base/pq", "internal/base/tags", "internal/scenario"}
	here, err := build.ImportDir(".", 0)
	must(t, err)
	for _, path := range here.Imports {
		if name, isOurs := strings.CutPrefix(path, "github.com/gridloom/gridloom/"); isOurs && !slices.Contains(allowed, name) {
			t.Errorf("the audit imports %s", name)
		}
	}
}
