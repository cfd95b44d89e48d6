//go:build unix

package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/testkit/thorough"
)

// A step is what a page tells its reader to do: to save a file, or to run commands.
type step struct {
	file, content string
	commands      string
	quoted        string // from what the commands print
}

// flagsOnly takes the place of simrun where a command cannot be run.
const flagsOnly = "simrun --help=true"

// stepsOf reads the steps of a page.
//
//   - A block whose first line is a comment with a file's name, as in "# s.yaml", is that file.
//   - An sh block, or an indented line that begins with simrun, is run. If the block begins with a comment such as
//     "# Needs a Slurm cluster.", only simrun's flags are checked. So are those of simrun serve, which never ends.
//   - A text block that follows commands under the same heading quotes their output.
func stepsOf(t *testing.T, page string) (steps []step) {
	part := regexp.MustCompile("(?m)^```(\\w*)\n((?:.*\n)*?)```$|^    (simrun .*\n)|^#+ .*")
	fileName := regexp.MustCompile(`^(?:#|//) ([\w-]+\.\w+)\n`)
	simrun := regexp.MustCompile(`(?m)^simrun( (?:.*\\\n)*.*\n)`)
	mayQuote := false
	for _, match := range part.FindAllStringSubmatch(read(t, page), -1) {
		language, text, indented := match[1], match[2], match[3]
		name := fileName.FindStringSubmatch(text)
		switch {
		case name != nil:
			steps, mayQuote = append(steps, step{file: name[1], content: text}), false
		case language == "sh" && strings.HasPrefix(text, "# Needs "):
			commands := simrun.ReplaceAllString(strings.Join(simrun.FindAllString(text, -1), ""), flagsOnly+"$1")
			steps, mayQuote = append(steps, step{commands: commands}), false
		case language == "sh" || indented != "":
			commands := strings.ReplaceAll(text+indented, "simrun serve", flagsOnly+" serve")
			steps, mayQuote = append(steps, step{commands: commands}), commands == text+indented
		case language == "text" && mayQuote:
			steps[len(steps)-1].quoted += text
		default:
			mayQuote = false
		}
	}
	return steps
}

// followIfAble follows the steps, but skips from the first that needs what the tests have not been given.
func (s study) followIfAble(steps []step) {
	s.Helper()
	linking, python := regexp.MustCompile(`(?m)^go `), regexp.MustCompile(`\bpython `)
	for i, step := range steps {
		switch {
		case linking.MatchString(step.commands) && !thorough.On():
			s.follow(steps[:i])
			thorough.Only(s.T, "goes on to link a program")
		case python.MatchString(step.commands) && os.Getenv("GRIDLOOM_PYTHON") == "":
			s.follow(steps[:i])
			s.Skip("for the rest, set GRIDLOOM_PYTHON to a Python with duckdb and what the package gridloom needs")
		}
	}
	s.follow(steps)
}

// follow takes the steps in one shell, checks what they quote, and returns all that they print.
func (s study) follow(steps []step) string {
	s.Helper()
	const divider = "-- next step --\n"
	script := ""
	for _, step := range steps {
		if step.file != "" {
			script += fmt.Sprintf("cat > %s <<'END OF FILE'\n%sEND OF FILE\n", step.file, step.content)
		}
		script += step.commands + "\necho " + divider
	}
	shell := s.command("sh", "-ec", script)
	shell.Env = s.withPython()
	said := s.expect(0, shell)
	for i, printed := range strings.Split(said, divider)[:len(steps)] {
		if line := missingLine(steps[i].quoted, printed); line != "" {
			s.Errorf("the page quotes %q, but\n%sprinted:\n%s", line, steps[i].commands, printed)
		}
	}
	return said
}

// withPython returns an environment in which python is GRIDLOOM_PYTHON, with this package and this simrun.
func (s study) withPython() []string {
	if os.Getenv("GRIDLOOM_PYTHON") == "" {
		return os.Environ()
	}
	simrun, err := exec.LookPath("simrun")
	if err != nil {
		s.Fatal(err)
	}
	source, err := filepath.Abs(manual("python", "src"))
	if err != nil {
		s.Fatal(err)
	}
	bin := s.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "python"), []byte("#!/bin/sh\nexec \"$GRIDLOOM_PYTHON\" -B \"$@\"\n"), 0o777); err != nil {
		s.Fatal(err)
	}
	return append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "PYTHONPATH="+source, "GRIDLOOM_SIMRUN="+simrun)
}

// missingLine returns the first quoted line that was not printed, in order, or "". Spacing does not count.
// A quote may leave lines out, and may end a line early with "…".
func missingLine(quoted, printed string) string {
	tidy := func(line string) string { return strings.Join(strings.Fields(line), " ") }
	rest := strings.Split(printed, "\n")
	for line := range strings.Lines(quoted) {
		want, isCut := strings.CutSuffix(tidy(line), "…")
		if want == "" {
			continue
		}
		at := slices.IndexFunc(rest, func(got string) bool { return tidy(got) == want || isCut && strings.HasPrefix(tidy(got), want) })
		if at < 0 {
			return tidy(line)
		}
		rest = rest[at+1:]
	}
	return ""
}

func TestAQuoteMustHaveBeenPrinted(t *testing.T) {
	t.Parallel()
	const printed = "makespan   80 s\nwait       12 s; longest 30 s\nsimulated  in 3 ms\n"
	for quoted, want := range map[string]string{
		"makespan 80 s\n\nsimulated in …\n": "",
		"…\nwait 12 s; …\n":                 "",
		"makespan 8\n":                      "makespan 8",
		"wait 12 s\n":                       "wait 12 s",
		"simulated …\nmakespan 80 s\n":      "makespan 80 s",
	} {
		if got := missingLine(quoted, printed); got != want {
			t.Errorf("of %q, %q is missing, not %q", quoted, got, want)
		}
	}
}
