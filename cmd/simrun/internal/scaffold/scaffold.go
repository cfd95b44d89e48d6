// Package scaffold writes a new module with a working broker or workload generator.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/gridloom/gridloom/internal/base/version"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/sweep/owned"
)

//go:embed all:template
var templates embed.FS

// Kinds returns the kinds of broker that there are templates for, the default first.
func Kinds() []string { return []string{"online", "planner", "placement"} }

// Generator is the kind of a module that has a workload generator.
const Generator = "generator"

// A Project describes the module to write.
type Project struct {
	Name, Kind string // one of Kinds, or Generator
	Source     string // Gridloom's own folder, or empty to look for it
}

// Comparison returns the flags of simrun compare that suit the module's sweep.
func (p Project) Comparison() string {
	if p.Kind == "placement" {
		return "--baseline first-fit --metric energy"
	}
	return "--baseline heft"
}

// Module returns Gridloom's module path, for the templates.
func (Project) Module() string { return version.Module }

// Write writes the module into dir, which must be empty or absent.
func (p Project) Write(dir string) error {
	if p.Kind != Generator && !slices.Contains(Kinds(), p.Kind) {
		return input.Position{File: "--kind"}.Locate(input.Unknown("kind", p.Kind, Kinds()))
	}
	if entries, err := os.ReadDir(dir); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return input.Position{File: dir}.Errorf("it exists already; choose another name")
	}
	files, err := p.render()
	if err != nil {
		return err
	}
	from, err := findSource(p.Source)
	if err != nil {
		return err
	}
	maps.Copy(files, from.moduleFiles(p.Name))
	var made []string // in the order of removal
	if !owned.Exists(dir) {
		made = []string{dir}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return input.Position{File: dir}.Locate(err)
	}
	for file, content := range files {
		path := filepath.Join(dir, file)
		if err := owned.WriteBytes(path, 0o666, func(string) bool { return false }, content); err != nil {
			for _, path := range made {
				_ = os.Remove(path) // a folder stays if a user's file has appeared in it
			}
			return err
		}
		made = slices.Insert(made, 0, path)
	}
	return nil
}

// render fills in the templates that all kinds share, and those of the project's kind, which take their place.
func (p Project) render() (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, t := range template.Must(template.ParseFS(templates, "template/*.tmpl", "template/"+p.Kind+"/*")).Templates() {
		var content bytes.Buffer
		if err := t.Execute(&content, p); err != nil {
			return nil, err
		}
		files[strings.TrimSuffix(t.Name(), ".tmpl")] = content.Bytes()
	}
	return files, nil
}
