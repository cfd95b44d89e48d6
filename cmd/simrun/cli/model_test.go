//go:build unix

package cli_test

import (
	"archive/zip"
	"errors"
	"os"
	"strings"
	"testing"
)

const older = "older rules that have since been corrected (model 1,"

func (s study) shell(status int, line string) string {
	s.Helper()
	return s.expect(status, s.command("sh", "-c", line))
}

// The first release made these results, each under a rule that has changed since.
func TestVerifyLeavesOutTheRulesThatHaveChanged(t *testing.T) {
	t.Parallel()
	s := study{t, t.TempDir()}
	results, err := zip.OpenReader("testdata/model1.zip")
	if err == nil {
		err = errors.Join(os.CopyFS(s.dir, results), results.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	for result, change := range map[string]string{
		"batsim": "Batsim", "failed-lease": "leases", "metacentrum": "1Gbps", "migration": "wanted", "ondemand": "ondemand",
		"rent": "budgets", "rest": "rests", "unwanted": "wanted", "vm-prices": "costs",
	} {
		s.mustPrint("simrun verify "+result, "not checked .*"+change, "simrun run "+result+" --out NEW", "no violations in what was checked")
		// With the present model in its manifest, the same rows have no excuse.
		s.shell(1, "cp -r "+result+` new && sed 's/"format_version": 1,/& "model": 2,/' `+result+"/manifest.json > new/manifest.json && simrun verify new")
		s.shell(0, "rm -r new")
	}
	s.mustPrint("simrun verify ondemand --json", `"ok": true`, `"not_checked": \[\s+"the steps`)
	if said := s.shell(0, "simrun run ondemand --out NEW && simrun verify NEW && simrun plot NEW"); strings.Contains(said, "rules") {
		t.Errorf("the rerun is of the present model:\n%s", said)
	}
	// The other rules still hold for an old result.
	if said := s.shell(1, "cp rest/tasks/* metacentrum/tasks && simrun verify metacentrum"); !strings.Contains(said, "accounting: ") {
		t.Error(said)
	}
	if said := s.shell(2, `sed 's/"model": /&99/' NEW/manifest.json > ondemand/manifest.json && simrun verify ondemand`); !strings.Contains(said, "newer rules") {
		t.Error(said)
	}
}

func TestAnOlderModelIsNamedOnce(t *testing.T) {
	t.Parallel()
	s := stored(t, "format1")
	for command, want := range map[string]int{
		"verify result":                                                             1,
		"compare result --by workload":                                              1,
		"plot result":                                                               1,
		"plot result means --out means.svg":                                         1,
		"plot result gantt --run 0 --out gantt.svg":                                 1,
		"report result --out sweep.html && cat sweep.html":                          1,
		"report result --run 0 --out run.html; cat run.html":                        1,
		"sweep result --trace --out new && simrun verify new && simrun compare new": 0,
	} {
		if said := s.shell(0, "simrun "+command); strings.Count(said, older) != want {
			t.Errorf("%s names the model %d times, want %d:\n%.2000s", command, strings.Count(said, older), want, said)
		}
	}
	if said := s.shell(2, "rm tasks.csv && simrun verify result"); !strings.Contains(said, "is gone") {
		t.Error(said)
	}
}

func TestAStudyGivesItsWarningsWithJSON(t *testing.T) {
	t.Parallel()
	s := study{t, t.TempDir()}
	s.shell(0, `simrun reproduce redistribution --quick --out out && grep -v '"model":' out/manifest.json > m && mv m out/manifest.json`)
	for _, command := range []string{"reproduce redistribution --result out --json", "report out && cat out/report.html"} {
		if said := s.shell(0, "simrun "+command); strings.Count(said, older) != 1 {
			t.Errorf("%s names the model %d times, want once", command, strings.Count(said, older))
		}
	}
}
