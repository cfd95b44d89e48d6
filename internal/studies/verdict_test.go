package studies

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/publicdata"
	"github.com/gridloom/gridloom/internal/testkit/thorough"
	"github.com/gridloom/gridloom/traces"
)

var (
	updateVerdicts = flag.Bool("update-verdicts", false, "rewrite testdata/verdicts")
	fullStudies    = flag.Bool("full-studies", false, "run the studies at full size too")
)

// The files record what we find, so that a change to a model cannot turn a verdict unnoticed.
// They are no evidence that a verdict is right.
func TestVerdicts(t *testing.T) {
	for _, s := range All() {
		t.Run(s.Name+"/quick", func(t *testing.T) {
			thorough.Only(t, "runs a study")
			expectVerdicts(t, s.Name+".quick.txt", judge(t, onPublicData(t, s), true))
		})
		t.Run(s.Name+"/full", func(t *testing.T) {
			if !*fullStudies {
				t.Skip("it runs a study at full size; pass -full-studies")
			}
			expectVerdicts(t, s.Name+".full.txt", judge(t, onPublicData(t, s), false))
		})
	}
}

// onPublicData returns the study on the data that it needs, if any, or skips the test.
func onPublicData(t *testing.T, s Study) Study {
	t.Helper()
	if s.withData == nil {
		return s
	}
	files := map[string]string{
		"consolidation": "planetlab/20110303.tar.gz", "fgd": "openb", "wait-awhile": "carbon/wait-awhile-DE.csv.gz",
		"rlscheduler": "swf/lublin_256.swf.gz",
	}
	s, err := s.WithData(publicdata.Path(t, files[s.Name]))
	must(t, err)
	return s
}

func TestMadeUpDataTestNothing(t *testing.T) {
	thorough.Only(t, "runs studies")
	for _, s := range All() {
		if s.WithoutData == "" {
			continue
		}
		if findings := judge(t, s, true); findings.Score() != (Score{NotTested: len(findings.Claims)}) {
			t.Errorf("%s has the score %+v, want all of its %d claims not tested", s.Name, findings.Score(), len(findings.Claims))
		}
	}
}

func judge(t *testing.T, s Study, quick bool) *Findings {
	t.Helper()
	results := map[string]*traces.Result{}
	for _, part := range s.Parts(quick) {
		dir := t.TempDir()
		_, err := experiment.Sweep(t.Context(), experiment.Scenario{Text: part.Scenario}, experiment.SweepOptions{Out: dir})
		must(t, err)
		results[part.Name], err = traces.Open(dir)
		must(t, err)
	}
	findings, err := s.Evaluate(results)
	must(t, err)
	if gaps := findings.Gaps(); gaps != nil {
		t.Fatal(gaps)
	}
	rows, _ := findings.Table()
	for _, row := range rows {
		t.Log(strings.Join(row, " | "))
	}
	return findings
}

func expectVerdicts(t *testing.T, name string, findings *Findings) {
	t.Helper()
	path, got := filepath.Join("testdata", "verdicts", name), verdictLines("", findings.Claims)
	if *updateVerdicts {
		must(t, os.WriteFile(path, []byte(strings.Join(got, "")), 0o666))
	}
	want, err := os.ReadFile(path)
	must(t, err)
	if diff := cmp.Diff(slices.Collect(strings.Lines(string(want))), got); diff != "" {
		t.Errorf("verdicts (-%s +got); if they are right, mend docs/studies.md and pass -update-verdicts:\n%s", path, diff)
	}
}

func verdictLines(indent string, claims []Claim) (lines []string) {
	for _, c := range claims {
		verdict := c.Verdict()
		if c.byClock {
			verdict, c.Parts = "timed", nil
		} else if c.Measured.Kind == "" {
			verdict = "unmeasured"
		}
		lines = append(lines, fmt.Sprintf("%-10s  %s%s\n", verdict, indent, c.Claim))
		lines = append(lines, verdictLines(indent+"  ", c.Parts)...)
	}
	return lines
}

func TestAClaimThatCouldNotFailCountsNeitherWay(t *testing.T) {
	met, missed := Claim{Claim: "met", N: 2, Holds: true, Rule: "it is so"}, Claim{Claim: "missed", N: 2, Rule: "it is so"}
	fitted := met.notTested("it was fitted")
	f := Findings{Claims: []Claim{
		fitted,
		missed.notTested("it was fitted"),
		allOf("one is tested", []Claim{fitted, met}),
		allOf("one fails", []Claim{fitted, missed}),
		allOf("none is tested", []Claim{fitted}),
		allOf("marked whole", []Claim{met}).notTested("it was fitted"),
	}}
	rows, rules := f.Table()
	var got []string
	for _, row := range rows[1:] {
		got = append(got, row[3])
	}
	want := []string{"not tested", "no", "yes", "  not tested", "  yes", "no", "  not tested", "  no", "not tested", "  not tested", "not tested", "  not tested"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if score := f.Score(); score != (Score{Held: 1, Tested: 3, NotTested: 3}) || fitted.Holds || rules[0] != "it is so. That is no test here: it was fitted" {
		t.Errorf("the score is %+v, the fitted claim %+v, and the rules %q", score, fitted, rules)
	}
}

func TestAMeasuredPartThatFailsRefutesAClaimThatLacksRuns(t *testing.T) {
	met, missed, absent := Claim{N: 2, Measured: number(1), Holds: true}, Claim{N: 2, Measured: number(1)}, Claim{}
	open, refuted := allOf("", []Claim{met, absent}).unlessMeasured(), allOf("", []Claim{missed, absent}).unlessMeasured()
	if got := []string{open.Verdict(), refuted.Verdict(), refuted.Parts[1].Verdict()}; !slices.Equal(got, []string{"not tested", "no", "not tested"}) {
		t.Errorf("the verdicts are %q", got)
	}
}
