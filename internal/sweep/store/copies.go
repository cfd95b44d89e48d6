package store

import (
	"path/filepath"

	"github.com/gridloom/gridloom/internal/sweep/owned"
	"github.com/gridloom/gridloom/traces"
)

// Contents returns the bytes of an input that came through a pipe.
type Contents func(traces.Input) []byte

func copyPath(dir string, in traces.Input) string {
	return filepath.Join(dir, filepath.Base(in.PathFromResult))
}

// writeCopies puts the inputs that came through pipes into dir.
func writeCopies(dir string, manifest *traces.Manifest, contents Contents) error {
	for _, in := range manifest.Inputs {
		if in.Copied {
			if err := owned.WriteBytes(copyPath(dir, in), 0o666, owned.IsCopy, contents(in)); err != nil {
				return err
			}
		}
	}
	return nil
}
