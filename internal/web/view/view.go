// Package view is what the routes of `simrun serve` share.
//
// Routes under /api/view/ run in a child process, whose working folder is the one that is served. They open
// files through package confined. One that goes on for long after its request's context has ended, or takes
// too much memory, costs that process its life, so they must keep nothing that cannot be made again.
package view

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/scenario"
)

// An Env is the program that serves.
type Env struct {
	Catalog     *scenario.Catalog
	Definitions []define.Definition // those of the catalog that are not built in
	Program     []string            // how the user starts it
	Flags       []string            // that give a command the brokers of other programs
}

// Command returns the line to type in the served folder, given the words after the program's name.
func (e *Env) Command(words ...string) string {
	return text.ShellWords(slices.Concat(e.Program, words)...)
}

// RunCommand is Command for one that simulates, and so needs the brokers of other programs.
func (e *Env) RunCommand(words ...string) string {
	return e.Command(slices.Concat(words, e.Flags)...)
}

// Path turns a request's name for a file or a result folder into a path from the served folder, which is
// itself ".". No command takes that path for a flag.
func Path(name string) (string, error) {
	path := filepath.Clean(filepath.FromSlash(name))
	switch {
	case name == "":
		return "", input.Position{}.Errorf("the request names no file or folder")
	case !filepath.IsLocal(path) || strings.ContainsRune(path, 0):
		return "", input.Position{}.Errorf("%.200q is not a path within the served folder", name)
	case strings.HasPrefix(path, "-"):
		return "." + string(filepath.Separator) + path, nil
	}
	return path, nil
}
