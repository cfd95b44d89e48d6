package store

import (
	"path/filepath"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/traces"
)

const lockFile = ".lock"

// checkConfined keeps a confined process from writing a result through a link that leads outside. All other
// files of a result are made anew or moved into place, which follows no link.
func checkConfined(dir string) error {
	for _, name := range append(traces.AllTables(), ".", lockFile) {
		if err := confined.Check(filepath.Join(dir, name)); err != nil {
			return input.Position{File: dir}.Errorf("cannot write a result here: %w", err)
		}
	}
	return nil
}
