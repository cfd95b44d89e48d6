package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/gridloom/gridloom/internal/studies"
	"github.com/gridloom/gridloom/internal/sweep/owned"
	"github.com/gridloom/gridloom/traces"
)

// An outFile is the one file that the user has named for a command's output.
type outFile struct {
	path      string
	overwrite bool
}

// write replaces a file only if told to, and never part of a result.
func (o outFile) write(write func(io.Writer) error) error {
	if err := o.check(); err != nil {
		return err
	}
	return owned.Write(followed(o.path), 0o666, func(string) bool { return o.overwrite }, write)
}

// check says why the file may not be written.
func (o outFile) check() error {
	path := followed(o.path)
	info, err := os.Lstat(path)
	switch {
	case err == nil && !info.Mode().IsRegular():
		return usageErrorf("%s is not a plain file; without --out, it all goes to standard output", o.path)
	case owned.InResult(path):
		return usageErrorf("%s is part of a result; choose another name", o.path)
	case err == nil && !o.overwrite:
		return usageErrorf("%s exists; give --overwrite to replace it", o.path)
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return usageErrorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return nil
}

// followed returns the absolute path that a name leads to, whether or not a file is there.
func followed(path string) string {
	dir, name := filepath.Split(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if target, err := filepath.EvalSymlinks(dir + "."); err == nil {
		path = filepath.Join(target, name)
	}
	// The working folder may itself have been reached through a link.
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	if err != nil || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(here, path)
}

// spare refuses to replace an input, or a file in a folder that is one.
func (o outFile) spare(inputs []string) error {
	target := followed(o.path)
	if !owned.Exists(target) {
		return nil
	}
	for path := target; path != filepath.Dir(path); path = filepath.Dir(path) {
		if slices.ContainsFunc(inputs, func(in string) bool { return owned.Same(in, path) }) {
			return usageErrorf("%s is an input, which simrun never replaces; choose another name", o.path)
		}
	}
	return nil
}

// inputsOf returns where the inputs of the result or study in dir may be.
func inputsOf(dir string) (paths []string) {
	results := map[string]*traces.Result{}
	if folder, _ := studies.Saved(dir); folder != nil {
		results = folder.Results
	}
	if result, err := traces.Open(dir); err == nil {
		results[""] = result
	}
	for _, result := range results {
		for _, in := range result.Manifest.Inputs {
			paths = append(paths, in.Path)
			if in.PathFromResult != "" {
				paths = append(paths, filepath.Join(result.Dir, filepath.FromSlash(in.PathFromResult)))
			}
		}
	}
	return paths
}
