package report_test

import (
	"strings"
	"testing"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/analysis/report"
	"github.com/gridloom/gridloom/internal/studies"
)

func TestAStudysPageWarnsBeforeItsClaims(t *testing.T) {
	dir := swept(t, "workload: {tasks: [{id: a, work: 1Tf, walltime: 1}]}\nsweep: {broker: [round-robin, olb]}", experiment.SweepOptions{})
	if err := (&studies.Label{Study: "hets"}).Add(dir, ""); err != nil {
		t.Fatal(err)
	}
	page := words(must(write(dir, report.Options{})))
	if top := page[:strings.LastIndex(page, "Published and ours")]; !strings.Contains(top, "Runs with warnings: killed, in 2 runs") {
		t.Errorf("no warning in: %s", top)
	}
}
