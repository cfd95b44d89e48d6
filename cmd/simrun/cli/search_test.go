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
	s.mustPrint(tune+"; "+tune+"; simrun run tuned/best.yaml; simrun compare tuned/judged; simrun verify tuned/judged",
		`best +broker = heft`, `winner is better`, `broker +heft, seed 1`, `2 brokers on 30 instances`, `no violations`)
	if said := s.shell(2, "echo 'noise: 1' >> tuned/best.yaml; "+tune+" --overwrite"); !strings.Contains(said, "in the way") {
		t.Error(said)
	}
}
