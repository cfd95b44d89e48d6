package studies

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRLSchedulerTakesALog(t *testing.T) {
	log := filepath.Join(t.TempDir(), "a log, #1 $2.swf")
	jobs := []byte("; MaxNodes: 4\n")
	for job := range 10_000 {
		jobs = fmt.Appendf(jobs, "%d 0 -1 10 1 -1 -1 -1 -1 -1 1 -1 -1 -1 0 -1 -1 -1\n", job+1)
	}
	must(t, os.WriteFile(log, jobs, 0o666))
	study, err := rlScheduler().WithData(log)
	must(t, err)
	for _, part := range study.Parts(false) {
		if runs := planOf(t, part.Scenario).Runs; runs != 8*10 || strings.Contains(part.Scenario, "use: lublin") {
			t.Errorf("%s has %d runs, want each order on ten windows of the log:\n%s", part.Name, runs, part.Scenario)
		}
	}
}
