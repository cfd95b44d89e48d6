//go:build unix

package cli_test

import (
	"encoding/json"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gridloom/gridloom/traces"
)

func TestTheCommandsOfAReportWork(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.expect(0, s.sweep("out", "--set", "repeats=2", "--set", "broker.think_time=0"))
	elsewhere := study{t, t.TempDir()}
	commands := func(file, pattern string, flags ...string) (found []string) {
		s.expect(0, s.command("ownrun", append([]string{"report", "out"}, flags...)...))
		page, err := os.ReadFile(filepath.Join(s.dir, "out", file))
		for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(page, -1) {
			found = append(found, html.UnescapeString(string(match[1])))
		}
		if found == nil {
			t.Fatalf("%s has no %s: %v", file, pattern, err)
		}
		return found
	}

	var again traces.Run
	repeat := commands("report.html", `<pre class="command repeat">([^<]*)`)[0]
	if err := json.Unmarshal([]byte(elsewhere.expect(0, elsewhere.command("sh", "-c", repeat+"17 --json"))), &again); err != nil {
		t.Fatal(err)
	}
	result, err := traces.Open(filepath.Join(s.dir, "out"))
	if err != nil {
		t.Fatal(err)
	}
	var first traces.Run
	for run, err := range result.Runs() {
		if err == nil && run.RunID == 17 {
			first = run
		}
	}
	if diff := cmp.Diff(first.Metrics, again.Metrics, cmpopts.IgnoreFields(traces.Metrics{}, "PlanSeconds", "WallSeconds")); diff != "" || first.Makespan == 0 {
		t.Errorf("run 17 (-in the sweep +again):\n%s", diff)
	}

	const plot = `As a file</summary><pre class="command">([^<]*)`
	ofSweep := commands("report.html", `(?:As a file</summary>|As LaTeX</summary>\s)<pre class="command">([^<]*)`, "--label", "slr=it's $x", "--metric", "slr", "--baseline", "own:think_time=0,base=round-robin", "--pareto", "slr,energy")
	for _, command := range append(ofSweep, commands("report-3.html", plot, "--run", "3", "--to", "1s", "--color", "task")...) {
		elsewhere.expect(0, elsewhere.command("sh", "-c", command))
	}
}
