package view

import (
	"fmt"
	"hash/fnv"
	"path/filepath"
	"time"

	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/traces"
)

// Version returns a text that changes whenever a result's manifest or runs do, and when they last did.
func Version(dir string) (version string, modified time.Time) {
	paths := []string{filepath.Join(dir, traces.ManifestFile)}
	parts, _ := confined.ReadDir(filepath.Join(dir, "runs")) // at first there is none
	for _, part := range parts {
		paths = append(paths, filepath.Join(dir, "runs", part.Name()))
	}
	hash := fnv.New64a()
	for _, path := range paths {
		info, err := confined.Stat(path)
		if err != nil { // it is gone, which is a change too
			continue
		}
		fmt.Fprintln(hash, info.Name(), info.Size(), info.ModTime().UnixNano())
		if info.ModTime().After(modified) {
			modified = info.ModTime()
		}
	}
	return fmt.Sprintf("%x", hash.Sum64()), modified
}
