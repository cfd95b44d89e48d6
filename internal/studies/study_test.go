package studies

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep"
	"github.com/gridloom/gridloom/traces"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func planOf(t *testing.T, text string) *sweep.Plan {
	t.Helper()
	catalog, err := scenario.NewCatalog(nil)
	must(t, err)
	plan, err := sweep.NewPlan(catalog, scenario.Source{Text: text}, func(warning string) { t.Error(warning) })
	must(t, err)
	return plan
}

func TestQuickScenariosAreSoundAndSmaller(t *testing.T) {
	for _, s := range All() {
		var fullRuns, quickRuns int64
		for i, part := range s.Parts(false) {
			full, quick := planOf(t, part.Scenario), planOf(t, s.Parts(true)[i].Scenario)
			fullRuns, quickRuns = fullRuns+full.Runs, quickRuns+quick.Runs
			if !slices.Equal(quick.Axes(), full.Axes()) {
				t.Errorf("%s %s sweeps %v, and shrunk %v", s.Name, part.Name, full.Axes(), quick.Axes())
			}
		}
		if quickRuns >= fullRuns {
			t.Errorf("%s has %d runs, and shrunk %d", s.Name, fullRuns, quickRuns)
		}
	}
}

func TestPartsAreTheDocuments(t *testing.T) {
	s := Study{scenario: "# Two parts.\n--- # one\nrepeats: 5 # quick: 2\n\n--- # two\nseed: 3\n"}
	if got, want := s.Parts(true), []Part{{"one", "repeats: 2\n"}, {"two", "seed: 3\n"}}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHETSHasThePapersGraphs(t *testing.T) {
	if runs := planOf(t, hets().Scenario(false)).Runs; runs != 24_000*6*2 {
		t.Errorf("%d runs, want 24,000 graphs by 6 brokers on 2 topologies", runs)
	}
}

func TestNothingHoldsWithoutRuns(t *testing.T) {
	for _, s := range All() {
		findings, err := s.Evaluate(map[string]*traces.Result{s.Parts(false)[0].Name: {Manifest: traces.Manifest{Runs: 5}}})
		must(t, err)
		if _, err := json.Marshal(findings.Claims); err != nil || findings.Missing != 5 {
			t.Errorf("%s: %d runs are missing, want 5; as JSON: %v", s.Name, findings.Missing, err)
		}
		named := map[string]bool{}
		for _, c := range findings.Claims {
			if c.Verdict() != "not tested" || c.Measured.Kind != "" || named[c.Claim] {
				t.Errorf("%s: %+v has a verdict, is measured, or has the name of another claim", s.Name, c)
			}
			named[c.Claim] = true
		}
	}
}
