//go:build unix

package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/testkit/thorough"
)

// blocks returns the code of one language in a page of the manual.
func blocks(t *testing.T, page, language string) (code []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(read(t, page), -1) {
		code = append(code, match[1])
	}
	if code == nil {
		t.Fatalf("%s has no %s", page, language)
	}
	return code
}

// mustPrint runs a script, whose output must match some patterns.
func (s study) mustPrint(script string, patterns ...string) {
	s.Helper()
	said := s.expect(0, s.command("sh", "-ec", script))
	for _, want := range patterns {
		if !regexp.MustCompile(want).MatchString(said) {
			s.Errorf("no %q in:\n%.4000s", want, said)
		}
	}
}

func TestTheTutorialWorks(t *testing.T) {
	t.Parallel()
	s := study{t, t.TempDir()}
	firstBroker, otherKinds, _ := strings.Cut(strings.Join(blocks(t, "docs/tutorial.md", "sh"), ""), "cd ..\n")
	s.mustPrint(firstBroker, "120 runs in results", "no violations", `mine +10 .* worse`, "mine:caution=0.5")
	t.Run("with the other kinds", func(t *testing.T) {
		thorough.Only(t, "links four programs")
		study{t, s.dir}.mustPrint(otherKinds, `eager +10 `, `snug +10 `)
	})
	s.dir = filepath.Join(s.dir, "mine")
	if source, err := os.ReadFile(filepath.Join(s.dir, "main.go")); err != nil || strings.Count(string(source), "\n") > 30 {
		t.Errorf("main.go is over 30 lines, or missing: %v", err)
	}
	t.Run("and so does the analysis", func(t *testing.T) {
		python := os.Getenv("GRIDLOOM_PYTHON")
		if python == "" {
			t.Skip("set GRIDLOOM_PYTHON to a Python with pandas, pyarrow and duckdb")
		}
		s := study{t, s.dir}
		script := strings.Join(blocks(t, "docs/analysis.md", "python"), "") + `
for name, frame in tables.items():
    assert len(duckdb.sql(f"FROM {name}").fetchall()) == len(frame) and "run_id" in frame
assert len(runs) == 120 and runs.workload_n.dtype == "int64" and len(tasks) == runs.tasks.sum() and runs.energy.isna().all()
`
		s.expect(0, s.command(python, "-c", script))
	})
}

func TestTheOtherScaffoldsCompile(t *testing.T) {
	t.Parallel()
	study{t, t.TempDir()}.mustPrint(`simrun new broker eager --kind planner; simrun new broker snug --kind placement; simrun new generator fan
		for module in eager snug fan; do go vet -C $module; done`)
}

func TestANewGeneratorWorks(t *testing.T) {
	thorough.Only(t, "links two programs")
	t.Parallel()
	s := study{t, t.TempDir()}
	said := s.expect(0, s.command("sh", "-ec", `simrun new generator fan; cd fan; go test; go build
		./fan sweep sweep.yaml --out results --trace; ./fan verify results; ./fan report results --run 0 --out page.html
		./fan list workloads; ./fan schema; ./fan inspect fan:width=3,jobs=2; ./fan gen fan --format dot
		simrun verify results 2>&1 || echo "status $?"`))
	for _, want := range []string{"60 runs in results", "no violations", "width=8", `"tasks that are fed"`, "8, in 2 jobs", "digraph", "needs the program that made it\nstatus 2"} {
		if !strings.Contains(said, want) {
			t.Errorf("no %q in:\n%.2000s", want, said)
		}
	}
}

func TestTheManualsScenariosRun(t *testing.T) {
	t.Parallel()
	s := study{t, t.TempDir()}
	for _, c := range []struct{ page, language, command, want string }{
		{"docs/scenarios.md", "yaml", "run", "3 of 3 done"},
		{"docs/energy.md", "yaml", "run", "data access"},
		{"docs/grid.md", "yaml", "run", "101 of 101 done"},
		{"docs/cloud.md", "yaml", "run", "200 of 200 done"},
		{"docs/communication.md", "yaml", "run", "64 of 64 done"},
		{"docs/sweeps.md", "yaml", "sweep --dry-run", "600 runs"},
		{"docs/formats.md", "csv", "inspect", "3, in 1 job"},
	} {
		if err := os.WriteFile(filepath.Join(s.dir, "file"), []byte(blocks(t, c.page, c.language)[0]), 0o666); err != nil {
			t.Fatal(err)
		}
		if said := s.expect(0, s.command("simrun", append(strings.Fields(c.command), "file")...)); !strings.Contains(said, c.want) {
			t.Errorf("%s: want %q, got:\n%s", c.page, c.want, said)
		}
	}
}

func TestTheReadmesFiguresAreDrawn(t *testing.T) {
	t.Parallel()
	s, commands := study{t, t.TempDir()}, blocks(t, "README.md", "sh")
	s.expect(0, s.command("sh", "-ec", commands[len(commands)-1]))
	for file, want := range map[string]string{"gantt.svg": ">critical path<", "comparison.svg": ">hdbs<"} {
		for _, dir := range []string{s.dir, filepath.Join("..", "..", "..", "docs")} {
			if svg, err := os.ReadFile(filepath.Join(dir, file)); err != nil || !strings.Contains(string(svg), want) {
				t.Errorf("%s in %s has no %s: %v", file, dir, want, err)
			}
		}
	}
}
