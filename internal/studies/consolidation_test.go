package studies

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestConsolidationTakesTraces(t *testing.T) {
	day := filepath.Join(t.TempDir(), "a day, #1")
	must(t, os.Mkdir(day, 0o777))
	must(t, os.WriteFile(filepath.Join(day, "vm"), []byte("1\n2\n"), 0o666))
	study, err := consolidation().WithData(day)
	must(t, err)
	var runs int64
	for _, part := range study.Parts(false) {
		runs += planOf(t, part.Scenario).Runs
		if strings.Contains(part.Scenario, "planetlab-like") || study.WithoutData != "" {
			t.Errorf("%s is still synthetic:\n%s", part.Name, part.Scenario)
		}
	}
	if runs != 5+1+5 {
		t.Errorf("%d runs, want one of each broker in each part", runs)
	}
	if _, err := hets().WithData(day); err == nil {
		t.Error("hets took data that it has no use for")
	}
}
