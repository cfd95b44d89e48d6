package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gridloom/gridloom/traces"
)

// Contents returns the bytes of an input that came through a pipe.
type Contents func(traces.Input) []byte

// writeCopies puts the inputs that came through pipes into dir, by way of scratch.
func writeCopies(scratch, dir string, manifest *traces.Manifest, contents Contents) error {
	for _, in := range manifest.Inputs {
		if in.Copied {
			if err := writeWhole(scratch, filepath.Join(dir, in.PathFromResult), contents(in)); err != nil {
				return err
			}
		}
	}
	return nil
}

// removeCopies removes those that the result in dir has.
func removeCopies(dir string) error {
	result, err := traces.Open(dir)
	if err != nil {
		return nil //nolint:nilerr // there is no result, and so no copy
	}
	for _, in := range result.Manifest.Inputs {
		if name := filepath.Base(in.PathFromResult); in.Copied && len(in.SHA256) > 16 && name == "input-"+in.SHA256[:16] {
			if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}
