package scenario

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/gridloom/gridloom/internal/base/version"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/traces"
)

// Manifest describes a result, to be kept in dir, of a document all of whose
// files the resolver has read.
func (r *Resolver) Manifest(d Document, dir string) (*traces.Manifest, error) {
	m := &traces.Manifest{FormatVersion: traces.FormatVersion, Model: traces.Model, ProgramVersion: version.String(), Inputs: []traces.Input{}, Runs: 1, Trace: true}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	m.Metrics = r.Catalog.Metrics.withResources(r.resources)
	for _, name := range slices.Sorted(maps.Keys(r.files)) {
		file := r.files[name]
		in := traces.Input{Name: name, SHA256: file.SHA256()}
		if file.Piped {
			in.Path, in.Copied = copyPath(dir, in.SHA256), true
			r.copies[name] = in.Path
		} else if in.Path, err = filepath.Abs(file.Path); err != nil {
			return nil, err
		}
		relative, _ := filepath.Rel(dir, in.Path) // empty if on another volume
		in.PathFromResult = filepath.ToSlash(relative)
		m.Inputs = append(m.Inputs, in)
	}
	m.Scenario, err = d.root.MarshalJSON()
	return m, err
}

// Metrics returns the columns that the runs so far have beyond the built-in ones.
func (r *Resolver) Metrics() []traces.Metric {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.Catalog.Metrics.withResources(r.resources)
}

// Paths returns those of the files that have been read.
func (r *Resolver) Paths() (paths []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, file := range r.files {
		paths = append(paths, file.Path)
	}
	return paths
}

// SHA256 returns the hash of the file that has been read under a name, or else the name.
func (r *Resolver) SHA256(name string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if file := r.files[name]; file != nil {
		return file.SHA256()
	}
	return name
}

// Content returns what a result is to keep of an input that its manifest calls copied.
func (r *Resolver) Content(in traces.Input) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.files[in.Name].Stored()
}

// Text returns that of an input that has been read.
func (r *Resolver) Text(in traces.Input) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.files[in.Name].Text
}

// readResult returns the scenario of a result, and takes its inputs, after checking
// that each is still what it was.
func (r *Resolver) readResult(dir string) (d Document, err error) {
	result, err := traces.Open(dir)
	if err != nil {
		return d, err
	}
	for _, in := range result.Manifest.Inputs {
		if r.files[in.Name], err = findInput(in, dir); err != nil {
			return d, err
		} else if in.Copied {
			r.copies[in.Name] = filepath.Join(dir, filepath.FromSlash(in.PathFromResult))
		}
	}
	r.filesFixed = true
	file, err := input.Read(filepath.Join(dir, traces.ManifestFile))
	if err != nil {
		return d, err
	}
	root, err := config.ParseJSON(file)
	if err != nil {
		return d, err
	}
	if root = root.Get("scenario"); root == nil {
		return d, file.At(1).Errorf("it has no scenario")
	}
	d, err = newDocument(root)
	r.recorded = record{d, result.Manifest.Lacking}
	return d, err
}

func findInput(in traces.Input, dir string) (*input.File, error) {
	problem, outside := "is gone", false
	for _, path := range []string{in.Path, filepath.Join(dir, filepath.FromSlash(in.PathFromResult))} {
		info, err := confined.Stat(path)
		outside = outside || errors.Is(err, confined.ErrOutside)
		if err != nil || !info.IsDir() && !info.Mode().IsRegular() || input.IsDescriptor(path) {
			continue
		}
		if file, err := input.ReadFileOrFolder(path); err == nil && file.SHA256() == in.SHA256 {
			if in.Copied { // a job may be named after its file
				file.Path, file.Piped = input.Name(in.Name), true
			}
			return file, nil
		}
		problem = "has changed"
	}
	if outside && problem == "is gone" {
		return nil, input.Position{File: in.Path}.Errorf("this input of the result in %s is outside the served folder; serve a folder that has both", dir)
	}
	return nil, input.Position{File: in.Path}.Errorf("this input %s since the result in %s was made", problem, dir)
}
