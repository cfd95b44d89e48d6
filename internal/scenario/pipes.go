package scenario

import (
	"path/filepath"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
)

// What comes through a pipe can be read once. So a result keeps a copy of it, from which
// it is verified, resumed and repeated.

const readOnce = "standard input can be read only once; give the other as a file, or as <(command)"

// ReadAPipe reports whether any file so far has come through one. Only a result can then repeat a run.
func (r *Resolver) ReadAPipe() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, file := range r.files {
		if file.Piped {
			return true
		}
	}
	return r.scenarioPiped
}

// takeStdin lets one file be standard input.
func (r *Resolver) takeStdin(path string, at input.Position) error {
	if input.Name(path) != input.Stdin {
		return nil
	} else if r.stdinTaken {
		return at.Errorf(readOnce)
	}
	r.stdinTaken = true
	return nil
}

// checkStdin is for a platform and a workload that are both "-", which would be taken as one file.
func (d Document) checkStdin() error {
	platform, workload := d.root.Get("platform").Get(config.UseKey), d.root.Get("workload").Get(config.UseKey)
	if platform != nil && workload != nil && input.Name(platform.Text) == input.Stdin && input.Name(workload.Text) == input.Stdin {
		return workload.At.Errorf(readOnce)
	}
	return nil
}

// copyPath returns where a result keeps the file with a hash.
func copyPath(dir, sha256 string) string { return filepath.Join(dir, "input-"+sha256[:16]) }
