//go:build unix

package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The record is one task of 10 s that took 40 s, so the delay is 30 s.
func TestACalibratedScenarioRunsFromItsOwnFolder(t *testing.T) {
	t.Parallel()
	s := study{t, t.TempDir()}
	record := `{"workflow": {"makespan": 40, "machines": [{"nodeName": "m", "cpu": {"count": 2}}], "tasks": [{"name": "t", "parents": [], "runtime": 10}]}}`
	for name, text := range map[string]string{"a, #1.json": record, "b.json": strings.Replace(record, "10}", "25}", 1)} {
		if err := os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	const calibrate = `simrun calibrate 'a, #1.json' --fit 'dispatch.delay=[20, 30, 40]' --out fits/fit.yaml`
	s.mustPrint("mkdir fits; "+calibrate+"; simrun run fits/fit.yaml; simrun run fits/fit.yaml --workload b.json; head -c 200 fits/fit.svg",
		`75.0% before, and 0.0% on the records fitted`, `none could be held out`, `makespan +40 s; recorded 40 s`, `makespan +55 s; recorded 40 s`, `<svg`)
	if said := s.shell(2, calibrate); !strings.Contains(said, "--overwrite") {
		t.Error(said)
	}
	if said := s.shell(2, "simrun calibrate b.json --out b.json --overwrite"); !strings.Contains(said, "is an input") {
		t.Error(said)
	}
}

func TestATunedScenarioIsTheUsersOnceTheyEditIt(t *testing.T) {
	t.Parallel()
	s := study{t, t.TempDir()}
	const tune = `simrun tune --workload random-dag:tasks=20 --set 'platform.hosts=[{name: h, count: 4}]' --set 'tune.broker=[random, heft]' --metric makespan --out tuned`
	s.mustPrint(tune+"; "+tune+"; simrun run tuned/best.yaml; simrun compare tuned/judged; simrun verify tuned/judged; cat tuned/best.yaml",
		`tuned for the lowest makespan`, `best +broker = heft`, `winner is better`, `broker +heft, seed 1`, `2 brokers on 30 instances`, `no violations`)
	if said := s.shell(2, "echo 'noise: 1' >> tuned/best.yaml; "+tune+" --overwrite"); !strings.Contains(said, "in the way") {
		t.Error(said)
	}
}

// Two tasks of 10 s and 20 s take 30 s on one host, and 20 s on two.
func TestATunedScenarioFindsItsInputs(t *testing.T) {
	t.Parallel()
	s := study{t, t.TempDir()}
	const tune = `simrun tune --set 'platform.hosts=[{name: h, count: 1}]' --set tune.platform.hosts.h.count=1..2 --metric makespan `
	s.mustPrint(`mkdir in; echo 'tasks: [{id: a, work: 10Gf}, {id: b, work: 20Gf}]' > in/w.yaml; `+
		tune+`--set 'sweep.workload=in/*' --out matched > said; simrun run matched/best.yaml --run 0`, `makespan +20 s`)
	s.mustPrint("cat in/w.yaml | "+tune+"--workload - --out piped > said; simrun run piped/best.yaml", `makespan +20 s`)
}

// The task takes 10 s. The flag makes the first two settings one, so run 1 is the third, which keeps its start-up.
func TestAFlagPrevailsOverTheAxisSet(t *testing.T) {
	t.Parallel()
	s := study{t, t.TempDir()}
	const run = `simrun run --set 'platform.hosts=[{name: h}]' --set 'workload.tasks=[{id: t, work: 10Gf}]' ` +
		`--set 'sweep.set=[{dispatch.delay: 1}, {dispatch.delay: 2}, {dispatch: {delay: 3, startup: 100}}]' --set dispatch.delay=5 --run `
	s.mustPrint(run+"0; "+run+"1", `makespan +15 s`, `makespan +115 s`)
}
