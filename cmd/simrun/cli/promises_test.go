package cli

import (
	"path/filepath"
	"testing"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/studies"
	"github.com/gridloom/gridloom/internal/testkit/promises"
)

// TestPromises is here because only this package has the flags.
func TestPromises(t *testing.T) {
	t.Parallel()
	const top = "../../.."
	for listing, offered := range map[string]func(*testing.T) ([]string, error){
		"flags":    offeredFlags,
		"keys":     offeredKeys,
		"columns":  offeredColumns,
		"json":     offeredJSON,
		"statuses": offeredStatuses,
	} {
		t.Run(listing, func(t *testing.T) {
			lines, err := offered(t)
			if err == nil {
				err = promises.Check(filepath.Join(top, "api", listing+".txt"), lines)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
}

func offeredFlags(*testing.T) ([]string, error) {
	lines := promises.Flags(new(app).rootCommand())
	for _, study := range studies.All() {
		lines = append(lines, "simrun reproduce "+study.Name)
	}
	return lines, nil
}

func offeredKeys(*testing.T) ([]string, error) {
	catalog, err := scenario.NewCatalog(nil)
	if err != nil {
		return nil, err
	}
	return promises.Keys(scenario.NewResolver(catalog, nil).JSONSchema()), nil
}

func offeredColumns(t *testing.T) ([]string, error) {
	out := filepath.Join(t.TempDir(), "out")
	if _, err := experiment.Run(t.Context(), experiment.Scenario{Workload: "bag:tasks=1"}, experiment.Options{Out: out}); err != nil {
		return nil, err
	}
	return promises.Columns(out)
}
