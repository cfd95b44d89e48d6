package experiment_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/traces"
)

func TestBadInputIsRefusedWithFileLineAndCause(t *testing.T) {
	const hosts, tasks = "platform: {hosts: [{name: h}]}\n", "workload: {tasks: [{id: a, work: 1}]}\n"
	task := func(keys string) string { return hosts + "workload:\n  tasks:\n  - {id: a, " + keys + "}\n" }
	host := func(keys string) string { return tasks + "platform:\n  hosts:\n  - {name: h, " + keys + "}\n" }
	for _, c := range []struct{ scenario, data, want string }{
		{tasks + "platform: recorded", "", "s.yaml:2: the platform recorded needs a workload that is one WfFormat file"},
		{tasks + "dispatch: {delay: -1}", "", "s.yaml:2: delay: .*negative"},
		{tasks + "sweep: {set: [heft]}", "", "s.yaml:2: each value of set maps paths to values"},
		{task("work: -1"), "", "s.yaml:4: work: .*negative"},
		{tasks + "platform:\n  hosts: [{name: h}]\n  stores: [{name: My-disk, column: true}]\n", "", `s.yaml:4: store "My-disk": column needs a name of small letters`},
		{tasks + "platform:\n  hosts: [{name: h, resources: {store_s: 1}}]\n  stores: [{name: s, column: true}]\n", "", `s.yaml:4: store "s": the resource store_s has the column`},
		{task("work: .nan"), "", "s.yaml:4: work: .*NaN"},
		{task("work: inf"), "", "s.yaml:4: work: it must be finite"},
		{task("work: 3GB"), "", `s.yaml:4: work: .*unknown unit "GB"`},
		{task("work: [1]"), "", "s.yaml:4: work: expected one value"},
		{task("cores: 2"), "", "s.yaml:4: .*either work or times"},
		{task("work: 1, submit: -2"), "", "s.yaml:4: submit: .*negative"},
		{task("work: 1, cores: 1.5"), "", "s.yaml:4: cores: .*whole number"},
		{task("work: 1, walltime: 0"), "", "s.yaml:4: walltime must be positive"},
		{task("work: 1, after: {a: 1}"), "", `s.yaml:4: .*cycle: "a" after "a"`},
		{task("work: 1, after: {b: 1}"), "", `s.yaml:4: .*unknown task "b"`},
		{task("work: 1, after: {a: -1}"), "", "s.yaml:4: after.a: .*negative"},
		{task("work: 1, host: nowhere"), "", `s.yaml:4: .*unknown host "nowhere"`},
		{task("times: {hh: 1}"), "", `s.yaml:4: .*unknown host "hh"; did you mean "h"`},
		{task("work: 1, spread: true, nodes: 2"), "", "s.yaml:4: .*cannot have nodes"},
		{task("work: 1}\n  - {id: a, work: 2"), "", `s.yaml:5: another task has the id "a"`},
		{task("work: 1, work: 2"), "", "s.yaml:4: .*is given twice"},
		{strings.TrimSuffix(task("work: 1"), "}\n"), "", "s.yaml:4: not valid YAML"},
		{host("speed: 0"), "", "s.yaml:4: speed: .*positive"},
		{host("cores: 1e9"), "", "s.yaml:4: .*cores must be from 1 to"},
		{hosts + "workload: data\n", "id;work;submit\na;1,5;1.200\n", "data:2: .*decimals or thousands"},
		{host("count: 0"), "", "s.yaml:4: count: it must be at least 1"},
		{host("count: 1e12"), "", "s.yaml:4: count: it must be at most"},
		{host("price: -1"), "", "s.yaml:4: price: -1 is negative"},
		{host("power: {idle: 9, busy: 1}"), "", "s.yaml:4: .*idle ≤ busy"},
		{host("cores: 1}\n  - {name: h"), "", `s.yaml:5: host "h": another host has that name`},
		{host("cores: 1") + "  bandwidth: 0\n", "", "s.yaml:5: bandwidth: .*positive"},
		{host("cores: 1") + "  bandwidth: NaN\n", "", "s.yaml:5: bandwidth: .*NaN"},
		{host("cores: 1") + "  bandwidth:\n", "", "s.yaml:5: bandwidth has no value"},
		{host("cores: 1") + "  links: [{between: [h]}]\n", "", "s.yaml:5: between needs two"},
		{hosts + tasks + "broker: heeft\n", "", `s.yaml:3: unknown broker "heeft"; did you mean "heft"`},
		{hosts + tasks + "broker: heft:x=1\n", "", `s.yaml:3: unknown key "x"`},
		{hosts + tasks + "network: far\n", "", `s.yaml:3: network: .*did you mean "fair"`},
		{hosts + tasks + "version: 2\n", "", "s.yaml:3: version"},
		{hosts + tasks + "---\nseed: 2\n", "", "s.yaml:4: a second YAML document"},
		{"# note\r\n# more\r\nsed: 1\r\n", "", `s.yaml:3: unknown key "sed"; did you mean "seed"`},
		{"{\n\"seed\": 1,\n\"sed\": 1}", "", `s.yaml:3: unknown key "sed"`},
		{hosts + "workload: wein2k:n=3\n", "", `s.yaml:2: unknown workload "wein2k"; did you mean "wien2k"`},
		{hosts + "workload: montage\n", "", `s.yaml:2: unknown workload "montage"; choose from .* and \d+ more .*simrun list.*a file`},
		{hosts + tasks + "broker: darwinian\n", "", `s.yaml:3: unknown broker "darwinian"; choose from .* and \d+ more .*simrun list brokers`},
		{hosts + "workload: data\n", "name,runtime\na,1\n", "s.yaml:2: .*a list of tasks has the columns id and work"},
		{hosts + "workload: wien2k:n=0\n", "", "s.yaml:2: n: it must be at least 1"},
		{hosts + "workload: gone.csv\n", "", "s.yaml:2: .*gone.csv: no such file"},
		{hosts + "workload: {tasks: []}\n", "", "s.yaml:2: the workload has no tasks"},
		{hosts, "", "s.yaml:1: there is no workload"},
		{"", "", "s.yaml:1: the file is empty"},
		{hosts + "workload: data\n", "id,work\na,1\nb,-1\n", "data:3: work: .*negative"},
		{hosts + "workload: data\n", "id,work,submit\na,1,0\nb,1", "data:3: .*truncated"},
		{hosts + "workload: data\n", "id,wrok\na,1\n", `data:1: unknown column "wrok"; did you mean "work"`},
		{hosts + "workload: data\n", "id,work\n\"a,1\n", "data:2: .*quoted"},
		{hosts + "workload: data\n", "id,work\n", "data:1: the workload has no tasks"},
		{hosts + "workload: data\n", "id\twork\na\t1,250\n", "data:2: .*decimals or thousands"},
		{hosts + "workload: data\n", "id,src,dst,bytes\n\nf,h,g,1\n", `data:3: transfer "f": unknown host "g"`},
		{hosts + "workload: data\n", "name,cores\nh,1\n", "s.yaml:2: .*holds a platform"},
		{hosts + "workload: data\n", "{\"workflow\": {\n\"tasks\": [", "data:2: "},
		{hosts + "workload: data\n", "\x1f\x8b\x08\x00", "data: .*truncated"},
		{hosts + "workload: data\n", "what is this", "data:1: the format is not recognised"},
		{tasks + "platform: data\n", "name,cores\nh,1\nh,2\n", "data:3: .*another host"},
		{tasks + "platform: data\n", "<platform version='4.1'>\n<zone id='z' routing='Full'>", "data:2: "},
	} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "s.yaml"), c.scenario)
		write(t, filepath.Join(dir, "data"), c.data)
		out := filepath.Join(dir, "new", "out")
		_, err := experiment.Run(t.Context(), experiment.Scenario{File: filepath.Join(dir, "s.yaml")}, experiment.Options{Out: out})
		if !experiment.IsInputError(err) {
			t.Errorf("%q: got %v, want the input refused", c.want, err)
			continue
		}
		mustMatch(t, err.Error(), c.want)
		if _, err := os.Stat(filepath.Dir(out)); err == nil {
			t.Errorf("%q: output was left behind", c.want)
		}
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestALogOnTheDefaultPlatformIsWarnedOf(t *testing.T) {
	for log, want := range map[string]string{
		"1 0 0 60 1 -1 -1 1 60 -1 1 1 1 1 1 1 -1 -1\n":               "name its machine list",
		"JobID|Submit|ElapsedRaw|AllocTRES\n1|1700000000|60|cpu=1\n": "name its slurm.conf",
	} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "log"), log)
		for platform, warned := range map[string]bool{"": true, "platform: {hosts: [{name: h}]}\n": false} {
			scenario := experiment.Scenario{File: filepath.Join(dir, "s.yaml")}
			write(t, scenario.File, platform+"workload: log\n")
			var said string
			if _, err := experiment.Run(t.Context(), scenario, experiment.Options{Warn: func(w string) { said += w }}); err != nil {
				t.Fatal(err)
			}
			if strings.Contains(said, want) != warned {
				t.Errorf("on the platform %q: got the warnings %q; want %q among them: %t", platform, said, want, warned)
			}
		}
	}
}

func TestWhatIsNoResultOrLacksATableSaysHowToGetOne(t *testing.T) {
	dir := t.TempDir()
	scenario, out := filepath.Join(dir, "s.yaml"), filepath.Join(dir, "out")
	write(t, scenario, oneTask+"repeats: 2\n")
	if _, err := experiment.Compare(scenario, experiment.CompareOptions{}); !experiment.IsInputError(err) || !strings.Contains(err.Error(), "it is a file; give the folder") {
		t.Errorf("comparing a scenario: got %v", err)
	}
	if _, err := experiment.Sweep(t.Context(), experiment.Scenario{File: scenario}, experiment.SweepOptions{Out: out}); err != nil {
		t.Fatal(err)
	}
	result, err := traces.Open(out)
	if err != nil {
		t.Fatal(err)
	}
	for _, err = range result.Tasks() {
		break
	}
	mustMatch(t, fmt.Sprint(err), "--trace.*simrun run .*out --run N")
}
