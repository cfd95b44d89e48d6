//go:build unix

package cli_test

import (
	"os"
	"strings"
	"testing"
)

const older = "older rules that have since been corrected (model 1,"

func (s study) shell(status int, line string) string {
	s.Helper()
	return s.expect(status, s.command("sh", "-c", line))
}

// The first release made this result. Its ondemand steps down one state at a time.
func TestVerifySaysFirstThatTheRulesHaveChanged(t *testing.T) {
	t.Parallel()
	s := study{t, t.TempDir()}
	if err := os.CopyFS(s.dir+"/old", os.DirFS("testdata/ondemand-model1")); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"simrun verify old", "simrun verify old --json"} {
		said := s.shell(1, command)
		first, _, _ := strings.Cut(said, "\n")
		if !strings.Contains(first, older) || !strings.Contains(first, "CHANGELOG.md") || !strings.Contains(said, "simrun run old --out NEW") || !strings.Contains(said, "governor") {
			t.Errorf("%s:\n%s", command, said)
		}
	}
	if said := s.shell(0, "simrun run old --out NEW && simrun verify NEW && simrun plot NEW"); strings.Contains(said, "rules") {
		t.Errorf("the rerun is of the present model:\n%s", said)
	}
	// With the present model in its manifest, the same rows have no excuse.
	if said := s.shell(1, "cp NEW/manifest.json old && simrun verify old"); strings.Contains(said, "CHANGELOG.md") {
		t.Error(said)
	}
	if said := s.shell(1, `sed 's/"model": /&99/' NEW/manifest.json > old/manifest.json && simrun verify old`); !strings.Contains(said, "newer rules") || strings.Contains(said, "--out") {
		t.Error(said)
	}
}

func TestAnOlderModelIsNamedOnce(t *testing.T) {
	t.Parallel()
	s := format1(t)
	for command, want := range map[string]int{
		"verify result":                                                             0,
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
