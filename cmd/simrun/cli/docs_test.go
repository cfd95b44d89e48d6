//go:build unix

package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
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
	s.mustMatch(s.expect(0, s.command("sh", "-ec", script)), patterns...)
}

func (s study) mustMatch(said string, patterns ...string) {
	s.Helper()
	for _, want := range patterns {
		if !regexp.MustCompile(want).MatchString(said) {
			s.Errorf("no %q in:\n%.4000s", want, said)
		}
	}
}

func TestTheTutorialWorks(t *testing.T) {
	t.Parallel()
	s, steps := study{t, t.TempDir()}, stepsOf(t, "docs/tutorial.md")
	otherKinds := slices.IndexFunc(steps, func(st step) bool { return strings.HasPrefix(st.commands, "cd ..\n") })
	s.mustMatch(s.follow(steps[:otherKinds]), "120 runs in results", "no violations", `mine +10 .* worse`, "mine:caution=0.5")
	mine := filepath.Join(s.dir, "mine")
	if source, err := os.ReadFile(filepath.Join(mine, "main.go")); err != nil || strings.Count(string(source), "\n") > 30 {
		t.Errorf("main.go is over 30 lines, or missing: %v", err)
	}
	t.Run("with the other kinds", func(t *testing.T) {
		thorough.Only(t, "links four programs")
		s := study{t, mine}
		s.mustMatch(s.follow(steps[otherKinds:]), `eager +10 `, `snug +10 `)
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
		./fan list fan; ./fan schema; ./fan inspect fan:width=3,jobs=2; ./fan gen fan --format dot
		simrun verify results 2>&1 || echo "status $?"`))
	for _, want := range []string{"60 runs in results", "no violations", "width=8", `"tasks that are fed"`, "8, in 2 jobs", "digraph", "needs the program that made it\nstatus 2"} {
		if !strings.Contains(said, want) {
			t.Errorf("no %q in:\n%.2000s", want, said)
		}
	}
}

// A block of YAML that has both a platform and a workload is a whole scenario, and must run to its end.
func TestTheManualsScenariosRun(t *testing.T) {
	t.Parallel()
	s, ran := amongStandIns(t), 0
	isWhole := regexp.MustCompile(`(?ms)^platform:.*^workload:|^workload:.*^platform:`)
	done := regexp.MustCompile(`(?m)^tasks +([\d,]+) of ([\d,]+) done`)
	for _, page := range pages(t) {
		if !strings.HasPrefix(page, "docs/") || isGuide(page) || !strings.Contains(read(t, page), "```yaml\n") {
			continue
		}
		for _, scenario := range blocks(t, page, "yaml") {
			if !isWhole.MatchString(scenario) {
				continue
			}
			said := s.follow([]step{{file: "whole.yaml", content: scenario, commands: "echo " + page + "; simrun run whole.yaml"}})
			if tasks := done.FindStringSubmatch(said); tasks != nil && tasks[1] != tasks[2] {
				t.Errorf("tasks are left undone:\n%s", said)
			}
			ran++
		}
	}
	if ran < 5 {
		t.Errorf("only %d scenarios were found", ran)
	}
	tasks := step{file: "tasks.csv", content: blocks(t, "docs/reference/formats.md", "csv")[0], commands: "simrun inspect tasks.csv"}
	s.mustMatch(s.follow([]step{tasks}), "3, in 1 job")
}

func TestTheReadmesPictureIsOfItsRun(t *testing.T) {
	t.Parallel()
	s := study{t, t.TempDir()}
	run, _, _ := strings.Cut(strings.TrimPrefix(blocks(t, "README.md", "sh")[0], "go run ./cmd/"), "\n")
	s.mustPrint(run + "; simrun plot out gantt --out gantt.svg")
	if svg, err := os.ReadFile(filepath.Join(s.dir, "gantt.svg")); err != nil || string(svg) != read(t, "docs/gantt.svg") {
		t.Errorf("docs/gantt.svg is not what the README's command draws: %v", err)
	}
}

func TestTheReadmesBrokerWorks(t *testing.T) {
	thorough.Only(t, "links two programs")
	t.Parallel()
	program, commands := blocks(t, "README.md", "go")[0], blocks(t, "README.md", "sh")
	if lines := len(regexp.MustCompile(`(?m)^.+`).FindAllString(program, -1)); lines > 20 {
		t.Errorf("it has %d lines", lines)
	}
	s := study{t, t.TempDir()}
	steps := []step{{commands: "simrun new broker mine; cd mine"}, {file: "main.go", content: program, commands: commands[len(commands)-1]}}
	s.mustMatch(s.follow(steps), "120 runs in results", `mine +10 `)
}
