package batch_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/batch"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/publicdata"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
	"github.com/gridloom/gridloom/traces"
)

// onSlurm replays jobs, each given as "submit elapsed minutes TRES" and then any of partition, account, user and QOS.
// It returns their starts and leads, and the run's warnings.
func onSlurm(t *testing.T, broker, conf string, jobs ...string) (starts, warnings string) {
	t.Helper()
	log := "JobID|Submit|ElapsedRaw|TimelimitRaw|AllocTRES|Partition|Account|User|QOS\n"
	for i, job := range jobs {
		cells, submit := append(strings.Fields(job), "", "", "", ""), 0
		if _, err := fmt.Sscan(cells[0], &submit); err != nil {
			t.Fatal(err)
		}
		log += fmt.Sprintf("%d|%d|%s\n", i+1, 1_700_000_000+submit, strings.Join(cells[1:8], "|"))
	}
	dir := t.TempDir()
	for name, text := range map[string]string{"conf": strings.ReplaceAll(conf, "; ", "\n"), "log": log} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var detail traces.Detail
	scenario := experiment.Scenario{Platform: filepath.Join(dir, "conf"), Workload: filepath.Join(dir, "log"), Broker: broker}
	result, err := experiment.Run(t.Context(), scenario, experiment.Options{Detail: &detail, Warn: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	list := slices.Repeat([]string{"never"}, len(jobs))
	for _, task := range detail.Tasks {
		number := 0
		if task.Start != nil {
			_, _ = fmt.Sscan(task.Job, &number) // the ids are ours
			list[number-1] = fmt.Sprint(*task.Start, "@", *task.Host)
		}
	}
	return strings.Join(list, " "), fmt.Sprint(result.Warnings)
}

func TestSlurmOnCasesWorkedByHand(t *testing.T) {
	const (
		one, two, four = "NodeName=n1 CPUs=4; ", "NodeName=n[1-2] CPUs=4; ", "NodeName=n[1-4] CPUs=4; "
		factors        = one + "PriorityType=priority/multifactor; PriorityCalcPeriod=1; SchedulerType=sched/builtin; "
	)
	// Job 2 needs both nodes, and has them reserved from 300. Job 3 would run into that; job 4 is out by then.
	passing := []string{"0 200 5 cpu=4,node=1", "1 50 1 cpu=8,node=2", "2 10 5 cpu=1,node=1", "3 10 4 cpu=1,node=1"}
	for _, c := range []struct {
		name, broker, conf string
		jobs               []string
		want               string
	}{
		{"backfill waits for its interval", "", two, passing, "0@n1 200@n1 250@n1 30@n2"},
		{"a shorter interval", "", two + "SchedulerParameters=bf_interval=1", passing, "0@n1 200@n1 250@n1 3@n2"},
		{"no backfill", ":backfill=false", two, passing, "0@n1 200@n1 250@n1 250@n1"},
		{"only so many are tested", "", two + "SchedulerParameters=bf_max_job_test=2", passing, "0@n1 200@n1 250@n1 250@n1"},
		{"only so many of a user", "", two + "SchedulerParameters=bf_max_job_user=2", passing, "0@n1 200@n1 250@n1 250@n1"},
		{"no reservation beyond the window", "", two + "SchedulerParameters=bf_window=4", passing, "0@n1 200@n1 30@n2 30@n2"},
		{"a reservation begins at 250, not 300", "", two + "SchedulerParameters=bf_resolution=250", passing, "0@n1 200@n1 250@n1 250@n1"},
		{"a reservation is of whole nodes", "", one, []string{"0 100 2 cpu=2,node=1", "1 10 1 cpu=3,node=1", "2 10 9 cpu=1,node=1"}, "0@n1 100@n1 100@n1"},
		{
			"GPUs and memory hold jobs up", "", "NodeName=n1 CPUs=8 RealMemory=4096 Gres=gpu:2",
			[]string{"0 100 2 cpu=1,gres/gpu=2,node=1", "0 40 1 cpu=1,mem=3G,node=1", "0 9 1 cpu=1,gres/gpu=1,node=1", "0 9 1 cpu=1,mem=2G,node=1"}, "0@n1 0@n1 100@n1 60@n1",
		},
		{
			"the rest of the queue waits for sched_interval", ":backfill=false", one + "SchedulerParameters=default_queue_depth=1",
			[]string{"0 500 9 cpu=1,node=1", "5 500 9 cpu=1,node=1", "5 500 9 cpu=1,node=1"}, "0@n1 5@n1 60@n1",
		},
		{
			"a job that waits closes its own nodes only", ":backfill=false", two + "PartitionName=a Nodes=n1; PartitionName=b Nodes=n2; PartitionName=both Nodes=ALL",
			[]string{"0 100 2 cpu=3,node=1 a", "1 9 1 cpu=4,node=1 a", "2 9 1 cpu=1,node=1 both", "3 9 1 cpu=1,node=1 b"}, "0@n1 100@n1 2@n2 3@n2",
		},
		{
			"a reservation holds in a partition that overlaps", "", "NodeName=n[1-3] CPUs=4; PartitionName=a Nodes=n[1-2]; PartitionName=b Nodes=n3; PartitionName=c Nodes=n[2-3]",
			[]string{"0 100 2 cpu=4,node=1 a", "0 500 9 cpu=4,node=1 b", "1 9 1 cpu=8,node=2 a", "2 9 5 cpu=1,node=1 c"}, "0@n1 0@n3 100@n1 109@n2",
		},
		{
			"the higher tier goes first", "", one + "PartitionName=a Nodes=n1; PartitionName=b Nodes=n1 PriorityTier=2",
			[]string{"0 100 2 cpu=4,node=1 a", "1 9 1 cpu=4,node=1 a", "2 9 1 cpu=4,node=1 b"}, "0@n1 109@n1 100@n1",
		},
		{
			"limits", "", four + "PartitionName=a Nodes=n[1-3] MaxTime=2 MaxNodes=2 Default=YES; PartitionName=b Nodes=n4; PartitionName=c Nodes=ALL MinNodes=2",
			[]string{"0 9 3 cpu=1,node=1", "0 9 1 cpu=3,node=3", "0 9 1 cpu=2,node=2 b", "0 9 1 cpu=1,node=1 c", "0 9 2 cpu=2,node=2"}, "never never never never 0@n1",
		},
		{
			"the fullest node, and the shortest row", "", four,
			[]string{"0 5 1 cpu=4,node=1", "0 99 2 cpu=4,node=1", "0 99 2 cpu=1,node=1", "6 99 2 cpu=4,node=1", "7 9 1 cpu=2,node=1"}, "0@n1 0@n2 0@n3 6@n1 7@n3",
		},
		// At 6, n3 is the fullest, but job 4 takes n1 and n2. That leaves no node for job 5.
		{
			"a job of several nodes takes them in order", "", "NodeName=n[1-3] CPUs=4",
			[]string{"0 5 1 cpu=4,node=1", "0 5 1 cpu=4,node=1", "0 99 2 cpu=1,node=1", "6 9 1 cpu=4,node=2", "7 9 1 cpu=4,node=1"}, "0@n1 0@n2 0@n3 6@n1 15@n1",
		},
		{"the least loaded node", "", two + "SelectTypeParameters=CR_CPU,CR_LLN", []string{"0 9 1 cpu=1,node=1", "0 9 1 cpu=1,node=1"}, "0@n1 0@n2"},
		{"the lowest weight", "", "NodeName=n1 Weight=9; NodeName=n2 CPUs=8", []string{"0 9 1 cpu=1,node=1"}, "0@n2"},
		// Sizes are 7/8 and 1.
		{"size", "", factors + "PriorityWeightJobSize=80", []string{"0 100 2 cpu=4,node=1", "1 9 1 cpu=3,node=1", "2 9 1 cpu=4,node=1"}, "0@n1 109@n1 100@n1"},
		// At 120, job 2 has 70 + 119/6 and job 3 has 80 + 30/6.
		{
			"age", "", factors + "PriorityWeightJobSize=80; PriorityWeightAge=100; PriorityMaxAge=10",
			[]string{"0 130 3 cpu=4,node=1", "1 9 1 cpu=3,node=1", "90 9 1 cpu=4,node=1"}, "0@n1 130@n1 139@n1",
		},
		{
			"QOS", ":qos=[high=9,low=1]", factors + "PriorityWeightQOS=10",
			[]string{"0 100 2 cpu=4,node=1", "1 9 1 cpu=4,node=1 p a u low", "2 9 1 cpu=4,node=1 p a u high"}, "0@n1 109@n1 100@n1",
		},
		// Bo has used nothing, but Ann has for their account.
		{
			"fair share", "", factors + "PriorityWeightFairshare=90",
			[]string{"0 100 2 cpu=4,node=1 p x ann", "1 5 1 cpu=4,node=1 p x ann", "2 5 1 cpu=4,node=1 p x bo", "3 5 1 cpu=4,node=1 p y cy"}, "0@n1 110@n1 105@n1 100@n1",
		},
		// Cy first comes after the ranking at 60, and is behind Bo for what Ann has used.
		{
			"a new user has the account's usage", "", factors + "PriorityWeightFairshare=90",
			[]string{"0 100 2 cpu=3,node=1 p x ann", "0 100 2 cpu=1,node=1 p y bo", "1 5 1 cpu=4,node=1 p x ann", "2 5 1 cpu=4,node=1 p x ann", "70 5 1 cpu=4,node=1 p x cy", "71 5 1 cpu=4,node=1 p y bo"},
			"0@n1 0@n1 110@n1 115@n1 105@n1 100@n1",
		},
		{"weights imply multifactor", "", one + "PriorityWeightJobSize=80", []string{"0 100 2 cpu=4,node=1", "1 9 1 cpu=3,node=1", "2 9 1 cpu=4,node=1"}, "0@n1 109@n1 100@n1"},
		// By 60, x has used three times as much as y, and has four times the shares.
		{
			"shares", ":shares=[x=4]", factors + "PriorityWeightFairshare=90",
			[]string{"0 100 2 cpu=3,node=1 p x ann", "0 100 2 cpu=1,node=1 p y cy", "1 5 1 cpu=4,node=1 p y cy", "2 5 1 cpu=4,node=1 p x ann"}, "0@n1 0@n1 105@n1 100@n1",
		},
	} {
		if got, _ := onSlurm(t, "slurm"+c.broker, c.conf, c.jobs...); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestSlurmNamesWhatItLeavesOut(t *testing.T) {
	_, warnings := onSlurm(t, "slurm", "NodeName=n1; PreemptType=preempt/qos; PartitionName=a Nodes=n1 MaxTime=1 Default=YES", "0 9 2 cpu=1,node=1")
	if !strings.Contains(warnings, "left out: PreemptType") || !strings.Contains(warnings, `the MaxTime of partition "a"`) {
		t.Error(warnings)
	}
}

func TestSlurmWarnsOfWeightsThatDoNotCount(t *testing.T) {
	for broker, want := range map[string]bool{"slurm:weight_age=5": true, "slurm:shares=[a=2]": true, "slurm": false, "slurm:weight_age=5,priority=multifactor": false} {
		if _, warnings := onSlurm(t, broker, "NodeName=n1", "0 9 2 cpu=1,node=1"); strings.Contains(warnings, "priority=multifactor") != want {
			t.Errorf("%s: %s", broker, warnings)
		}
	}
}

func TestSlurmMatchesPlainTwin(t *testing.T) {
	compared := 0
	proptest.Check(t, 80, func(r *rapid.T) {
		text, plain := newDrawer(rapid.Uint64().Draw(r, "seed")).scenario(), batch.EagerSlurm(true)
		want, err := runtest.Try(t, text, brokers.Func(func(view *brokers.View) error {
			if err := checked(plain)(view); err != nil {
				return err
			}
			count, err := batch.CheckEarliest(plain)
			compared += count
			return err
		}))
		if err != nil {
			r.Fatalf("%v\n%s", err, text)
		}
		if got := runtest.Run(t, text, batch.EagerSlurm(false)); !reflect.DeepEqual(got.Slots(), want.Slots()) {
			r.Fatalf("got %v, want %v\n%s", got.Slots(), want.Slots(), text)
		}
	})
	if compared == 0 {
		t.Error("no job waited")
	}
}

// The same jobs waited 83.3 s on average when that Slurm ran them again.
func TestSlurmIsNearARecording(t *testing.T) {
	const recorded = 97.05
	m := replay(t, experiment.Scenario{Platform: publicdata.Path(t, "slurm/lab/slurm.conf"), Workload: publicdata.Path(t, "slurm/lab/sacct.txt"), Broker: "slurm"}).Metrics
	if math.Abs(*m.RecordedMeanWait-recorded) > 0.01 || math.Abs(*m.MeanWait/recorded-1) > 0.2 {
		t.Errorf("a mean wait of %v, where %v was recorded", *m.MeanWait, *m.RecordedMeanWait)
	}
}
