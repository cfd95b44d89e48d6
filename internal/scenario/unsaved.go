package scenario

import (
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
)

// Unsaved reads a scenario as if it were the file at a path, from which its own paths count.
func Unsaved(path, text string) (Document, error) {
	file, err := input.NewFile(path, []byte(text))
	if err != nil {
		return Document{}, err
	}
	root, err := config.Parse(file)
	if err != nil {
		return Document{}, err
	}
	return newDocument(root)
}

// CommonKeys returns the keys that are no entry's parameters: those of the "scenario" itself, those that
// any "platform" or "workload" takes, and those of a workload's "file".
func CommonKeys() map[string]*config.Schema {
	return map[string]*config.Schema{"scenario": topKeys(), "platform": platformSchema(), "workload": shapeKeys(), "file": fileOptionsSchema()}
}
