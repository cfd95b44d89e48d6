// Package thorough lets tests be quick by default, and do all they can where GRIDLOOM_THOROUGH is set, as it is in CI.
package thorough

import (
	"os"
	"testing"
)

// On reports whether the tests are to be thorough.
func On() bool { return os.Getenv("GRIDLOOM_THOROUGH") != "" }

// Only skips a test unless they are.
func Only(t *testing.T, because string) {
	t.Helper()
	if !On() {
		t.Skipf("it %s; set GRIDLOOM_THOROUGH=1", because)
	}
}

// Cases returns how many of so many drawn cases to try: all, or the first quarter and at least 10.
func Cases(all int) int {
	if On() {
		return all
	}
	return max(all/4, min(all, 10))
}
