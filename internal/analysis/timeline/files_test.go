package timeline_test

import (
	"strings"
	"testing"
)

func TestCriticalPathThroughSharedFiles(t *testing.T) {
	const platform = `
network: ideal
platform:
  bandwidth: 1
  hosts: [{name: far, speed: 1}, {name: own, speed: 1, cores: 2, cache: 9}, {name: east, speed: 1, site: east}]
  stores: [{name: disk, site: east}]
workload:
  files: [{name: f, bytes: 4, at: [far]}, {name: g, bytes: 4, at: [far]}]
  tasks: `
	for name, c := range map[string]struct {
		tasks string
		want  []string
	}{
		"its own file, though another arrives with it": {`[{id: a, work: 2, host: own, reads: [f]}, {id: b, work: 1, host: own, reads: [g]}]`,
			[]string{"0-4 transfer f: data", "4-6 task a"}},
		"a transfer that another job has asked for": {`[{id: x, work: 1, host: far}, {id: a, work: 1, host: own, submit: 2, reads: [f]},
			{id: b, work: 5, host: own, submit: 3, reads: [f]}]`,
			[]string{"0-2 not yet submitted f", "2-6 transfer f: data", "6-11 task b"}},
		"through the store of a site": {`[{id: a, work: 1, host: east, reads: [f]}]`,
			[]string{"0-4 transfer f: data", "4-8 transfer f: data", "8-9 task a"}},
		"a file that is written": {`[{id: w, work: 2, host: east, writes: [f]}, {id: r, work: 1, host: own, reads: [f]}]`,
			[]string{"0-2 task w: data", "2-6 transfer f: data", "6-10 transfer f: data", "10-11 task r"}},
		"a file that is written and read at its home": {`[{id: w, work: 2, host: far, writes: [f]}, {id: r, work: 1, host: far, reads: [f]}]`,
			[]string{"0-2 task w: data", "2-3 task r"}},
	} {
		t.Run(name, func(t *testing.T) { same(t, c.want, steps(read(t, platform+strings.ReplaceAll(c.tasks, "\t", " ")))) })
	}
}
