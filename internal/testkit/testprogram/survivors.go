package testprogram

import (
	"os"
	"regexp"
	"testing"
	"time"
)

// MustBeGone fails a test unless so many processes have left their ids in a folder, and all end soon. That is checked only on Linux.
func MustBeGone(t *testing.T, folder string, processes int) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	if err != nil || len(entries) != processes {
		t.Errorf("%d processes were started, want %d (%v)", len(entries), processes, err)
	}
	isZombie, deadline := regexp.MustCompile(`\) [ZX] `), time.Now().Add(20*time.Second)
	for _, entry := range entries {
		for {
			status, err := os.ReadFile("/proc/" + entry.Name() + "/stat")
			if err != nil || isZombie.Match(status) {
				break
			} else if time.Now().After(deadline) {
				t.Fatalf("a process is left behind: %s", status)
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
}
