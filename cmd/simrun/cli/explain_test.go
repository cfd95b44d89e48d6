//go:build unix

package cli_test

import (
	"strings"
	"testing"
)

func TestExplainDrawsAndMakesAgain(t *testing.T) {
	t.Parallel()
	s := stored(t, "format1")
	simrun := func(status int, args string) string {
		return s.expect(status, s.command("simrun", strings.Fields(args)...))
	}
	simrun(0, "run --workload wien2k:n=4 --broker round-robin --out mine")
	simrun(0, "run --workload wien2k:n=4 --broker heft --out other")
	for _, c := range []struct {
		status     int
		args, want string
	}{
		{0, "mine other", "without the decisions table"},
		{0, "mine other --decisions --figure both.svg", "next best is"},
		{2, "mine other --figure both.svg", "--overwrite"},
		{0, "result --run 0 --run 2 --decisions --figure old.pdf --from 2 --color task", "could not be made again"},
		{2, "mine other --figure both.txt", "must end in"},
		{2, "mine other --from 3", "goes with --figure"},
		{2, "mine --task LAPW0 --figure task.svg", "two brokers"},
	} {
		if said := simrun(c.status, "explain "+c.args); !strings.Contains(said, c.want) {
			t.Errorf("%s: want %q, got:\n%s", c.args, c.want, said)
		}
	}
	drawn := s.expect(0, s.command("cat", "both.svg"))
	for _, want := range []string{">round-robin: Cores<", ">heft: Cores<", ">first different decision<"} {
		if !strings.Contains(drawn, want) {
			t.Errorf("the figure lacks %s", want)
		}
	}
}
