package experiment_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/traces"
)

func TestWarningsNameTheirCause(t *testing.T) {
	const hosts = `platform: {hosts: [{name: big, cores: 8, memory: 64GB, site: a}, {name: g, count: 2, cores: 2, memory: 8GB, tags: [gpu], site: b, users: [ann]}]}`
	const flow = "\nworkload: {transfers: [{id: f, src: p, dst: q, bytes: 2GB}]}"
	task := func(keys string) string { return hosts + "\nworkload: {tasks: [{id: t, work: 1Gf, " + keys + "}]}" }
	for _, c := range []struct{ scenario, want string }{
		{task("memory: 4TB"), `lack of memory; the first is "t", which needs 4 TB, but the most on a host that suits it otherwise is 64 GB`},
		{task("user: ann, cores: 9"), "needs 9 cores, but the most on a host is 8"},
		{task("user: ann, needs: [gpu], memory: 16GB"), "needs 16 GB, but the most on a host that suits it otherwise is 8 GB"},
		{task("user: ann, needs: [fpga]"), `needs the tag "fpga", which is not on a host`},
		{task("site: b, user: bo"), `open to user "bo"`},
		{task("user: ann, nodes: 3"), "needs 3 hosts at one site, but the most that suit it is 2"},
		{task("user: ann, cores: 9, spread: true"), "needs 9 cores at one site, but the most on hosts that suit it is 8"},
		{task("user: ann, host: g1, cores: 4"), `names host "g1", and needs 4 cores, but the most on a host is 2`},
		{task("user: ann"), ""},
		{"platform: {hosts: [{name: p, power: {idle: 1, busy: 2}}, {name: q}, {name: idle}]}\nworkload: {tasks: [{id: t, work: 1Gf, host: q}]}", `leaves out 1 host that worked but had no power: "q"`},
		{"platform: {hosts: [{name: p}, {name: q}]}" + flow, "2 GB moved in no time"},
		{"platform: {hosts: [{name: p}, {name: q}], latency: 1}" + flow, "2 GB moved in no time"},
		{"platform: {hosts: [{name: p}, {name: q}], bandwidth: inf}" + flow, ""},
	} {
		var got []string
		_, err := experiment.Run(t.Context(), experiment.Scenario{Text: c.scenario}, experiment.Options{Warn: func(w string) { got = append(got, w) }})
		if all := strings.Join(got, "\n"); err != nil || !strings.Contains(all, c.want) || c.want == "" && all != "" {
			t.Errorf("%s\nwarns %q, and fails with %v; want %q", c.scenario, got, err, c.want)
		}
	}
}

func TestEachRunKeepsTheWarningsOfItsOwnInputs(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"own.csv": "id,work,colour\na,1Gf,red\n", "clean.csv": "id,work\na,1Gf\n",
		"s.yaml": "platform: {hosts: [{name: h}]}\nsweep: {workload: [own.csv, clean.csv]}\nrepeats: 3\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	out := filepath.Join(dir, "out")
	if _, err := experiment.Sweep(t.Context(), experiment.Scenario{File: filepath.Join(dir, "s.yaml")}, experiment.SweepOptions{Out: out, Warn: func(string) {}}); err != nil {
		t.Fatal(err)
	}
	result, err := traces.Open(out)
	if err != nil {
		t.Fatal(err)
	}
	got, err := result.Warnings()
	if err != nil || len(got) != 1 || got[0].Kind != traces.WarningInput || got[0].Runs != 3 || !strings.HasPrefix(got[0].Example, `own.csv: column "colour" left out`) {
		t.Errorf("got %v and %v; want the column, in 3 of the 6 runs", got, err)
	}
}

func TestAColumnOfAGroupOfKeysIsToldItsName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "hosts.csv")
	if err := os.WriteFile(path, []byte("name,sleep_watts\na,5\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := experiment.Run(t.Context(), experiment.Scenario{Text: "workload: {tasks: [{id: t, work: 1}]}\nplatform: " + path}, experiment.Options{})
	if err == nil || !strings.Contains(err.Error(), `"sleep.watts"`) {
		t.Errorf("got %v", err)
	}
}
