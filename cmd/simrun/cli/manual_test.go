//go:build unix

package cli_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func manual(path ...string) string { return filepath.Join("..", "..", "..", filepath.Join(path...)) }

func read(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(manual(page))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func pages(t *testing.T) (all []string) {
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md", "examples/*.md", "api/*.md"} {
		paths, err := fs.Glob(os.DirFS(manual()), pattern)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, paths...)
	}
	return all
}

func isGuide(page string) bool { return strings.HasPrefix(page, "docs/guides/") }

// A guide is followed in an empty folder, so it must bring all its files.
func TestTheGuidesWork(t *testing.T) {
	t.Parallel()
	for _, page := range slices.DeleteFunc(pages(t), func(page string) bool { return !isGuide(page) }) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			steps := stepsOf(t, page)
			if len(steps) == 0 {
				t.Fatal("it has no commands")
			}
			study{t, t.TempDir()}.followIfAble(steps)
		})
	}
}

// The README and the tutorial have tests of their own. The other pages are followed among small stand-ins for the
// files that they name. Only simrun is run there, and of commands that would take long only the flags are checked.
func TestTheManualsCommandsRun(t *testing.T) {
	t.Parallel()
	command := regexp.MustCompile(`(?m)^cat > \S+ <<'?EOF'?\n(?:.*\n)*?EOF\n|^simrun (?:.*\\\n)*.*\n`)
	long := regexp.MustCompile(`(?m)^simrun( (?:reproduce|calibrate)| .*(?:fit\.yaml|mine\.yaml|--on slurm|--program|bench/))`)
	for _, page := range pages(t) {
		if !strings.HasPrefix(page, "docs/") || isGuide(page) || page == "docs/tutorial.md" {
			continue
		}
		t.Run(page, func(t *testing.T) {
			steps, all := stepsOf(t, page), ""
			for i := range steps {
				step := &steps[i]
				commands := strings.Join(command.FindAllString(step.commands, -1), "")
				if step.commands = long.ReplaceAllString(commands, flagsOnly+"$1"); step.commands != commands || commands == "" {
					step.quoted = ""
				}
				all += step.commands
			}
			if all != "" {
				amongStandIns(t).follow(append(resultsFor(all), steps...))
			}
		})
	}
}

func amongStandIns(t *testing.T) study {
	s := study{t, t.TempDir()}
	standIns, err := txtar.ParseFile("testdata/manual/files.txtar")
	if err != nil {
		t.Fatal(err)
	}
	if err := txtar.Write(standIns, s.dir); err != nil {
		t.Fatal(err)
	}
	s.expect(0, s.command("sh", "prepare"))
	return s
}

// resultsFor makes the folders out and results, if commands read them without making them.
func resultsFor(commands string) (steps []step) {
	words := strings.Join(strings.Fields(commands), " ") + " "
	for result, making := range map[string]string{"out": "run scenario.yaml", "results": "sweep scenario.yaml --trace"} {
		if strings.Contains(words, " "+result+" ") && !strings.Contains(words, "--out "+result+" ") {
			steps = append(steps, step{commands: "simrun " + making + " --out " + result})
		}
	}
	return steps
}
