package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/traces"
)

// NFS refuses an exclusive lock on a file that is not open for writing.
func TestLocksAreOpenForWriting(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s, err := OpenShared(dir, &traces.Manifest{Runs: 1}, nil, false, func(int64) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	writable := map[string]bool{}
	err = s.locked(func() error {
		descriptors, err := filepath.Glob("/proc/self/fd/*")
		for _, descriptor := range descriptors {
			target, _ := os.Readlink(descriptor) // that of the listing is closed by now
			if info, err := os.Lstat(descriptor); err == nil && strings.HasPrefix(target, dir) {
				writable[filepath.Base(target)] = info.Mode()&0o200 != 0
			}
		}
		return err
	})
	if err != nil || !writable[".lock"] || !writable["alive"] {
		t.Errorf("open for writing: %v, %v", writable, err)
	}
}
