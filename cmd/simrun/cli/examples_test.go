//go:build unix

package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/testkit/thorough"
)

const examples = "../../../examples"

// Each scenario begins with the commands that use it.
func TestTheExampleScenariosRunAndVerify(t *testing.T) {
	t.Parallel()
	s := study{t, t.TempDir()}
	if err := os.CopyFS(s.dir, os.DirFS(examples)); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(s.dir, "*.yaml")) // the pattern is sound
	if len(files) == 0 {
		t.Fatal("there are no examples")
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".yaml")
		script := fmt.Sprintf(`grep -qF '(%[1]s.yaml)' README.md || echo 'it is not in README.md'
			sed -n 's/^#   //p' %[1]s.yaml | sed 's/^simrun sweep.*/& --trace/' | sh -e
			simrun verify %[1]s`, name)
		said := s.expect(0, s.command("sh", "-ec", script))
		if !regexp.MustCompile(`(?s)runs in .*95% interval.*no violations`).MatchString(said) || regexp.MustCompile(`warning:|README`).MatchString(said) {
			t.Errorf("%s:\n%s", name, said)
		}
	}
}

func TestTheFirstExampleRuns(t *testing.T) {
	thorough.Only(t, "links a program")
	t.Parallel()
	said := study{T: t}.expect(0, exec.Command("go", "run", examples+"/first"))
	if !regexp.MustCompile(`^[1-9][\d.]+ <nil>\n$`).MatchString(said) {
		t.Errorf("it said %q", said)
	}
}

func TestTheExampleOfConsolidationSavesEnergy(t *testing.T) {
	thorough.Only(t, "links a program")
	t.Parallel()
	said := study{T: t}.expect(0, exec.Command("go", "run", examples+"/consolidate"))
	kWh := map[string]float64{}
	for line := range strings.Lines(said) {
		var broker string
		var energy float64
		if _, err := fmt.Sscan(line, &broker, &energy); err == nil {
			kWh[broker] = energy
		}
	}
	for _, broker := range []string{"consolidate", "cautious"} {
		if kWh[broker] <= 0 || kWh[broker] >= kWh["spread"] {
			t.Errorf("%s should take less than spread:\n%s", broker, said)
		}
	}
}
