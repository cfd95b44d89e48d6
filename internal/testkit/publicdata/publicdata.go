// Package publicdata finds the public traces and matrices that some tests read. They are not
// ours to distribute.
package publicdata

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns that of a file in the folder that GRIDLOOM_DATA names. It skips the test if that
// is not set, or lacks the file.
func Path(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("GRIDLOOM_DATA")
	path := filepath.Join(folder, filepath.FromSlash(name))
	if _, err := os.Stat(path); folder == "" || err != nil { //nolint:gosec // the tester chooses the folder
		t.Skipf("the public file %s is not in the folder that GRIDLOOM_DATA names", name)
	}
	return path
}
