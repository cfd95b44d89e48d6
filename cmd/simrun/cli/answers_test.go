package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/analysis/explain"
	"github.com/gridloom/gridloom/internal/analysis/inventory"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/search"
	"github.com/gridloom/gridloom/internal/studies"
	"github.com/gridloom/gridloom/internal/testkit/promises"
	"github.com/gridloom/gridloom/internal/verify"
	"github.com/gridloom/gridloom/traces"
)

// An answer is what one use of a command prints for --json.
type answer struct {
	use     string
	shape   reflect.Type
	example string // run in one folder, in order
}

func answers() []answer {
	const sweep = "sweep scenario.yaml --out out"
	return []answer{
		{"run", reflect.TypeFor[traces.Run](), "run --workload bag:tasks=2"},
		{"sweep", reflect.TypeFor[experiment.SweepResult](), sweep},
		{"sweep --dry-run", reflect.TypeFor[dryRunAnswer](), sweep + " --dry-run"},
		{"sweep --detach", reflect.TypeFor[detachAnswer](), ""}, // needs Slurm
		{"tune", reflect.TypeFor[search.Tuning](), "tune --workload bag:tasks=2 --set tune.broker=[mct,olb] --metric makespan --out tuned"},
		{"calibrate", reflect.TypeFor[search.Calibration](), "calibrate record.json --fit dispatch.delay=[1,2] --out fit.yaml"},
		{"compare", reflect.TypeFor[compare.Result](), "compare out"},
		{"explain", reflect.TypeFor[explain.Comparison](), "explain out --broker mct --against olb"},
		{"explain --task", reflect.TypeFor[[]explain.Story](), "explain --workload record.json --task t"},
		{"verify", reflect.TypeFor[verify.Report](), "verify out"},
		{"conform", reflect.TypeFor[conformAnswer](), "conform --broker mct --scenarios 2"},
		{"report", reflect.TypeFor[reportAnswer](), "report out --metric makespan"},
		{"plot DIR", reflect.TypeFor[[]offeredFigure](), "plot out"},
		{"plot DIR FIGURE", reflect.TypeFor[plotAnswer](), "plot out means --out means.svg"},
		{"gen --out", reflect.TypeFor[genAnswer](), "gen bag:tasks=2 --out bag.yaml"},
		{"inspect", reflect.TypeFor[inventory.Summary](), "inspect bag.yaml"},
		{"list", reflect.TypeFor[[]listed](), "list"},
		{"new", reflect.TypeFor[newAnswer](), "new broker mine"},
		{"reproduce", reflect.TypeFor[[]studies.Claim](), "reproduce reordering --quick"},
		{"serve", reflect.TypeFor[serveAnswer](), ""}, // it does not end
		{"version", reflect.TypeFor[versionAnswer](), "version"},
	}
}

// offeredJSON goes by types, as no example shows every key. The examples tie each type to its command.
func offeredJSON(t *testing.T) (lines []string, _ error) {
	add := func(what string, shape reflect.Type) {
		for _, key := range promises.JSONKeys(shape) {
			lines = append(lines, what+": "+key)
		}
	}
	add(traces.ManifestFile, reflect.TypeFor[traces.Manifest]())
	dir := t.TempDir()
	for name, text := range map[string]string{
		"scenario.yaml": "workload: bag:tasks=2\nsweep: {broker: [mct, olb]}\nrepeats: 2\n",
		"record.json":   `{"workflow": {"makespan": 3, "machines": [{"cpu": {"count": 1}}], "tasks": [{"name": "t", "runtime": 1}]}}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			return nil, err
		}
	}
	answered := []string{"export", "schema"} // they print the columns of a table, and a JSON Schema
	for _, a := range answers() {
		add("simrun "+a.use, a.shape)
		answered = append(answered, strings.Fields(a.use)[0])
		if a.example != "" {
			if err := a.check(t, dir); err != nil {
				return nil, fmt.Errorf("simrun %s --json: %w", a.example, err)
			}
		}
	}
	for _, command := range new(app).rootCommand().Commands() {
		if !command.Hidden && !slices.Contains(answered, command.Name()) {
			return nil, fmt.Errorf("answers does not say what simrun %s prints for --json", command.Name())
		}
	}
	return lines, nil
}

// check requires that the example prints a value of the type, with no other keys.
func (a answer) check(t *testing.T, dir string) error {
	printed, err := simrunIn(t, dir, a.example+" --json").Output()
	if err != nil {
		return err
	}
	shapeless := json.JoinUnmarshalers(json.UnmarshalFunc(func([]byte, *traces.Cell) error { return nil }), json.UnmarshalFunc(func([]byte, *config.Node) error { return nil }))
	return json.Unmarshal(printed, reflect.New(a.shape).Interface(), json.RejectUnknownMembers(true), json.WithUnmarshalers(shapeless))
}

func simrunIn(t *testing.T, dir, args string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), "simrun", strings.Fields(args)...)
	command.Dir = dir
	return command
}

func offeredStatuses(t *testing.T) (lines []string, _ error) {
	dir := t.TempDir()
	for _, c := range []struct{ when, args string }{
		{"all went well", "run --workload bag:tasks=1 --out out"},
		{"a run failed", `run --workload bag:tasks=1 --set failures=[{"each":"host","at":0}]`},
		{"a run of a sweep failed", `sweep --workload bag:tasks=1 --set failures=[{"each":"host","at":0}] --out failed`},
		{"a shard is done", "sweep --workload bag:tasks=1 --set repeats=2 --shard 0/2 --out half"},
		{"a result does not verify", "verify half"},
		{"the usage is bad", "run --no-such-flag"},
		{"the input is bad", "run --workload bag:tasks=-1"},
		{"a result cannot be read", "verify nowhere"},
	} {
		command := simrunIn(t, dir, c.args)
		err := command.Run()
		if command.ProcessState == nil {
			return nil, err
		}
		lines = append(lines, fmt.Sprintf("%d if %s", command.ProcessState.ExitCode(), c.when))
	}
	for name, signal := range map[string]syscall.Signal{"SIGINT": syscall.SIGINT, "SIGTERM": syscall.SIGTERM} {
		lines = append(lines, fmt.Sprintf("%d if it is stopped by %s", statusOf(interruption(signal)), name))
	}
	return lines, nil
}
