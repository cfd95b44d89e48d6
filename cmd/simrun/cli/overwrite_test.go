//go:build unix

package cli_test

import (
	"path/filepath"
	"testing"
)

func TestAResultOfFormat1CanBeOverwritten(t *testing.T) {
	t.Parallel()
	s := stored(t, "format1")
	s.expect(0, s.command("simrun", "sweep", "--workload", "bag", "--out", "result", "--overwrite"))
	if left, _ := filepath.Glob(filepath.Join(s.dir, "result", "*", "*")); len(left) != 2 || len(s.runs("result")) != 1 {
		t.Errorf("want the two files of one run; got %v", left)
	}
}
