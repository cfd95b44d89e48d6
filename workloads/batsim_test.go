package workloads_test

import (
	"strings"
	"testing"

	"github.com/gridloom/gridloom/workloads"
)

const batsimJobs = `{"description": "by hand", "jobs": [
{"id": "late", "subtime": 9, "walltime": 3, "res": 2, "profile": "v5"},
{"id": 1, "subtime": 1, "walltime": -1, "res": 1, "profile": 4, "queue": {"a": 1}},
{"id": 2, "subtime": 0, "res": 1, "profile": "mpi"},
{"id": 3, "subtime": 0, "res": 1, "profile": "mpi"},
{"id": 4, "subtime": 0, "res": 1, "profile": "both"},
{"id": 5, "subtime": 0, "res": 1, "profile": "nil"}],
"nb_res": 2, "profiles": {
"4": {"type": "delay", "delay": 1.5, "ret": 1}, "v5": {"delay": 20, "type": "DelayProfile"}, "nil": {"type": "delay", "delay": 0},
"mpi": {"type": "smpi", "trace": "t"}, "both": {"type": "SequentialCompositionProfile", "seq": ["mpi"]}}}`

func TestBatsim(t *testing.T) {
	notes := []string{
		`job key "queue" left out (line 3)`, "job whose profile has a failing ret taken to succeed (line 3)",
		`job with the unsupported profile type "smpi" skipped (3 times, first on line 4)`, "job without a positive delay or cpu skipped (line 7)",
	}
	expect(t, batsimJobs, workloads.Options{},
		append([]string{"batsim", "node1 1x1Gf", "node2 1x1Gf", "1 at 1: 1.5s x1", "late at 9: 20s x2 spread limit 3"}, notes...)...)
	expect(t, batsimJobs, workloads.Options{ReferenceSpeed: 2e9, Walltime: "exact", IDs: []string{"late"}, Rebase: true},
		append([]string{"batsim", "node1 1x2Gf", "node2 1x2Gf", "late at 0: 40s x2 spread limit 20"}, notes...)...)
	if skipped := parse(t, batsimJobs, workloads.Options{}).Skipped; skipped != 4 {
		t.Errorf("%d jobs are skipped, want 4", skipped)
	}
}

const batsimSequences = `{"nb_res": 1, "jobs": [
{"id": 1, "subtime": 0, "res": 1, "profile": "outer"}, {"id": 2, "subtime": 0, "res": 2, "profile": "cut"},
{"id": 3, "subtime": 0, "res": 0, "profile": "two"}], "profiles": {
"outer": {"type": "SequentialCompositionProfile", "repeat": 3, "seq": ["inner", "two"]},
"inner": {"type": "composed", "nb": 5, "seq": ["two", "two"]},
"cut": {"type": "composed", "repeat": 9, "seq": ["two", "bad", "outer"]},
"two": {"type": "delay", "delay": 2}, "bad": {"type": "delay", "delay": 1, "ret": 1}}}`

func TestBatsimSequences(t *testing.T) {
	// 3 × (5 × (2 + 2) + 2), and 2 + 1 up to the step that fails.
	expect(t, batsimSequences, workloads.Options{}, "batsim", "node1 1x1Gf", "1 at 0: 66s x1", "2 at 0: 3s x2 spread",
		"job wider than nb_res kept, although it needs a larger platform (line 2)",
		"job whose profile has a failing ret taken to succeed (line 2)", "job with a res of 0 skipped (line 3)")
	for replacement, want := range map[string]string{
		`["outer"]`: "contains itself", `["tow"]`: `:5: unknown profile "tow"`, `[]`: `:5: profile "inner" needs the key seq`,
	} {
		refuses(t, strings.Replace(batsimSequences, `["two", "two"]`, replacement, 1), workloads.Options{}, want)
	}
}

func TestBatsimProfilesWithoutCommunicationAreWork(t *testing.T) {
	const skipped = "job whose hosts communicate skipped (line 1)"
	for _, c := range []struct{ res, profile, want string }{
		{"2", `"parallel_homogeneous", "cpu": 6e9, "com": 0`, "a at 0: 6s x2 spread"},
		{"2", `"msg_par_hg", "cpu": 6e9, "com": 0`, "a at 0: 6s x2 spread"},
		{"2", `"ParallelTaskHomogeneousProfile", "cpu": 6e9, "com": 0`, "a at 0: 6s x2 spread"},
		{"2", `"parallel_homogeneous_total", "cpu": 6e9, "com": 0`, "a at 0: 3s x2 spread"},
		{"2", `"msg_par_hg_tot", "cpu": 6e9, "com": 0`, "a at 0: 3s x2 spread"},
		{"2", `"ParallelTaskHomogeneousProfile", "cpu": 6e9, "com": 0, "generation_strategy": "DefinedAmountsSpreadUniformly"`, "a at 0: 3s x2 spread"},
		{"2", `"msg_par", "cpu": [1e9, 4e9], "com": [0, 0, 0, 0]`, "a at 0: 4s x2 spread"},
		{"2", `"ParallelTaskProfile", "cpu": [4e9, 0]`, "a at 0: 4s x2 spread"},
		{"2", `"composed", "repeat": 3, "seq": ["wait", "share"]`, "a at 0: 15s x2 spread"}, // 3 × (1 + 8 / 2)
		{"1", `"parallel_homogeneous", "cpu": 6e9, "com": 1e6`, "a at 0: 6s x1"},            // with nobody to send to
		{"2", `"parallel_homogeneous", "cpu": 6e9, "com": 1e6`, skipped},
		{"2", `"parallel", "cpu": [1, 1], "com": [0, 1, 0, 0]`, skipped},
		{"2", `"composed", "seq": ["talk", "wait"]`, skipped},
		{"2", `"parallel", "cpu": [1, 1, 1]`, "job whose cpu lists another number of hosts than its res skipped (line 1)"},
	} {
		text := `{"nb_res": 2, "jobs": [{"id": "a", "subtime": 0, "res": ` + c.res + `, "profile": "p"}], "profiles": {"p": {"type": ` + c.profile + `},
"wait": {"type": "delay", "delay": 1}, "share": {"type": "parallel_homogeneous_total", "cpu": 8e9, "com": 0},
"talk": {"type": "parallel_homogeneous", "cpu": 0, "com": 1}}}`
		if strings.Contains(c.want, "skipped") {
			refuses(t, text, workloads.Options{}, c.want)
		} else {
			expect(t, text, workloads.Options{}, "batsim", "node1 1x1Gf", "node2 1x1Gf", c.want)
		}
	}
}

func TestBatsimRefuses(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{`"nb_res": 2,`, ``, "needs the key nb_res"},
		{`"nb_res": 2`, `"nb_res": 1e9`, ":8: nb_res must be a whole number from 1 to"},
		{`"res": 2`, `"res": 1.5`, ":2: res must be a whole number"},
		{`"res": 2,`, ``, ":2: the job needs the key res"},
		{`"res": 2,`, `"res": 2, "res": 2,`, ":2: invalid JSON: duplicate"},
		{`"subtime": 9`, `"subtime": "9"`, ":2: subtime must be a number"},
		{`"subtime": 9`, `"subtime": -9`, `:2: job "late": subtime must not be negative`},
		{`"id": 2`, `"id": "1"`, `:4: job "1" is already defined on line 3`},
		{`"profile": "v5"`, `"profile": "v6"`, `:2: unknown profile "v6"`},
		{`"delay": 20,`, ``, `:9: profile "v5" needs the key delay`},
		{`"type": "smpi"`, `"type": "parallel", "cpu": 1`, `:10: profile "mpi" needs a list in cpu or com`},
		{`"type": "smpi"`, `"type": "parallel_homogeneous", "cpu": [1]`, `needs one number in cpu`},
		{`"type": "smpi"`, `"type": "parallel", "cpu": [-1]`, `:10: cpu must not be negative`},
		{`"type": "smpi"`, `"type": "ParallelTaskHomogeneousProfile", "cpu": 1, "generation_strategy": "x"`, `needs the generation_strategy`},
		{`"type": "smpi",`, ``, `:10: profile "mpi" needs the key type`},
		{`{"description"`, "/* mine */ // too\n{\"description\"", ":1: invalid JSON: it allows no comments"},
		{`{"id": 2,`, "# off\n{\"id\": 2,", ":4: invalid JSON: it allows no comments"},
		{batsimJobs, `{"profiles": {}}`, "needs the key nb_res"},
		{`}}}`, `}}} {}`, ":10: text follows"},
		{batsimJobs, `{"nb_res": 1, "jobs": [], "profiles": {}}`, "no jobs"},
		{batsimJobs, `{"nb_res": 1, "jobs": [{"id": 1, "subtime": 0, "res": 1, "profile": "p"}], "profiles": {"p": {"type": "smpi"}}}`, `type "smpi" skipped`},
	} {
		refuses(t, strings.Replace(batsimJobs, c.old, c.replacement, 1), workloads.Options{}, c.want)
	}
	for end := strings.Index(batsimJobs, "walltime"); end < len(batsimJobs); end++ {
		refuses(t, batsimJobs[:end], workloads.Options{}, "truncated")
	}
}

func FuzzBatsim(f *testing.F) { fuzz(f, workloads.Options{}, batsimJobs, batsimSequences) }
