//go:build unix

package cli_test

import (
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
		paths, err := filepath.Glob(manual(pattern))
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range paths {
			all = append(all, strings.TrimPrefix(path, manual()+"/"))
		}
	}
	return all
}

// The README and the tutorial have tests of their own. In the other pages, each command is run among
// small stand-ins for the files that it names. Of those that would take long, only the flags are checked.
func TestTheManualsCommandsRun(t *testing.T) {
	t.Parallel()
	standIns, err := txtar.ParseFile("testdata/manual/files.txtar")
	if err != nil {
		t.Fatal(err)
	}
	command, long := regexp.MustCompile(`(?m)^(?:    )?(simrun .*)`), regexp.MustCompile(`reproduce|calibrate|fit\.yaml|mine\.yaml|--on slurm|--program`)
	savedAs := regexp.MustCompile("(?s)```yaml\n# (\\w+\\.yaml)\n(.*?)```") // a page's own scenario
	for _, page := range pages(t) {
		commands := command.FindAllStringSubmatch(read(t, page), -1)
		if commands == nil || !strings.HasPrefix(page, "docs/") || page == "docs/tutorial.md" {
			continue
		}
		t.Run(page, func(t *testing.T) {
			s, script := study{t, t.TempDir()}, "sh prepare\n"
			if err := txtar.Write(standIns, s.dir); err != nil {
				t.Fatal(err)
			}
			for _, named := range savedAs.FindAllStringSubmatch(read(t, page), -1) {
				if err := os.WriteFile(filepath.Join(s.dir, named[1]), []byte(named[2]), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			for result, making := range map[string]string{"out": "run scenario.yaml", "results": "sweep scenario.yaml --trace"} {
				has := func(text string) bool {
					return slices.ContainsFunc(commands, func(c []string) bool { return strings.Contains(c[1]+" ", text+" ") })
				}
				if has(" "+result) && !has("--out "+result) {
					script += "simrun " + making + " --out " + result + "\n"
				}
			}
			for _, c := range commands {
				if long.MatchString(c[1]) {
					c[1] = strings.Replace(c[1], "simrun", "simrun --help=true", 1)
				}
				script += c[1] + "\n"
			}
			s.expect(0, s.command("sh", "-exc", script))
		})
	}
}
