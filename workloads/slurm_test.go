package workloads_test

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/analysis/inventory"
	"github.com/gridloom/gridloom/internal/testkit/publicdata"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/workloads"
)

const (
	sacctHeader = "JobID|JobName|User|Partition|Submit|Eligible|Start|End|Elapsed|Timelimit|State|AllocTRES\n"
	sacctRows   = `7|a|ann|main|2025-03-01T10:00:00|2025-03-01T10:00:00|2025-03-01T10:00:30|2025-03-01T10:02:30|00:02:00|05:00|FAILED|cpu=8,mem=2G,node=2
7.batch|batch|||2025-03-01T10:00:30|2025-03-01T10:00:30|2025-03-01T10:00:30|2025-03-01T10:02:30|00:02:00||FAILED|cpu=4,mem=1G,node=1
8_1|x|y|bo|accel|2025-03-01T10:00:10|2025-03-01T10:01:00|2025-03-01T10:01:05|2025-03-01T10:02:10|01:05|00:01:00|TIMEOUT|cpu=2,gres/gpu:a100=1,gres/gpu=1,gres/gpumem=5G,mem=0.50G,node=1
8_[2-9]|x|bo|accel|2025-03-01T10:00:10|Unknown|Unknown|Unknown|00:00:00|00:01:00|PENDING|
9|c|ann|main|2025-03-01T10:00:20|2025-03-01T10:00:20|2025-03-01T10:00:20|2025-03-01T10:00:50|00:00:30|UNLIMITED|REQUEUED|cpu=5,node=2
9|c|ann|old|2025-03-01T10:03:00|2025-03-01T10:03:00|2025-03-01T10:03:20|Unknown|1-00:00:01|Partition_Limit|RUNNING|cpu=1,gres/gpu:t4=2,node=1
10|d|bo|main|2025-03-01T10:04:00|2025-03-01T10:04:00|2025-03-01T10:05:00|2025-03-01T10:05:00|00:00:00|00:01:00|CANCELLED by 5|cpu=1,node=1
`
	slurmConf = `# two partitions
ClusterName=lab
SelectTypeParameters=CR_Core_Memory,CR_Pack_Nodes
SchedulerParameters=bf_window=60,bf_interval=10,bf_continue
PriorityType=priority/multifactor
PriorityWeightAge=500
PriorityDecayHalfLife=1-12
PreemptType=preempt/qos
PreemptMode=OFF
PartitionName=DEFAULT MaxTime=90 State=UP
PartitionName=main Nodes=c[08-10]r1,gpus Default=YES
partitionname=accel Nodes=gpus MaxTime=2-00:00:30 MaxNodes=1 PriorityTier=5 AllowGroups=ml
NodeName=DEFAULT Sockets=2 CoresPerSocket=2 RealMemory=1024
NodeName=DEFAULT ThreadsPerCore=2
NodeName=c[08-09,10]r1 Weight=3 # the old ones
NodeName=g1 CPUs=4 Feature="fast,new" \
  Gres=gpu:a100:2,gpu:V100-16:1,mps:100
NodeSet=gpus Feature=fast
`
)

// slurmTasks describes a log's tasks on the platform of a slurm.conf, or on none, and then its notes on that.
func slurmTasks(t *testing.T, log *workloads.Contents, conf string) (lines []string) {
	t.Helper()
	w, notes := log.Workload, []string(nil)
	if conf != "" {
		c := parse(t, conf, workloads.Options{})
		platform, err := entities.PlatformOf(network.Star, network.Link{Bandwidth: 1}, c.Hosts...)
		if err != nil {
			t.Fatal(err)
		} else if w, notes, err = log.WorkloadOn(platform.WithSlurm(c.Slurm)); err != nil {
			t.Fatal(err)
		}
	}
	for _, job := range jobsIn(t, w) {
		task := job.Tasks()[0]
		lines = append(lines, fmt.Sprint(describe(job, 0), " on ", task.Nodes, unlessZero(" MiB", task.Terms.Memory/(1<<20)), unlessZero("", task.Terms.Resources.String()),
			unlessZero("", strings.Join(task.Terms.Needs, ",")), unlessZero(" overuse", task.Terms.Overuse), " waited ", task.Terms.Logged.Wait))
	}
	return append(lines, notes...)
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSacct(t *testing.T) {
	want := []string{
		"7 at 0: 120s x4 limit 300 by ann on 2 MiB 1024 waited 30",
		"9 at 20: 30s x5 spread by ann on 1 waited 0",
		"8_1 at 60: 65s x2 limit 60 by bo on 1 MiB 512 gpu:1 overuse true waited 5",
		"9#2 at 180: 86401s x1 by ann on 1 gpu:2 waited 20",
	}
	log := parse(t, sacctHeader+sacctRows, workloads.Options{})
	same(t, slurmTasks(t, log, ""), want)
	same(t, log.Skipped, 2)
	same(t, log.Notes, []string{
		"job that was held, or waited for another, submitted when it became eligible (line 4)",
		"job that never started skipped (2 times, first on line 5)",
		"further run of a job, as after a requeue, taken as a job of its own (line 7)",
		"job that is still running given its time so far (line 7)",
		"job whose CPUs do not divide among its nodes spread over any (line 6)",
	})
	columns := workloads.Options{Columns: strings.Split(strings.TrimSpace(sacctHeader), "|")}
	quoted := `"` + strings.NewReplacer("x|y", "x", "|", `","`, "\n", "\"\n\"").Replace(strings.TrimSpace(sacctHeader+sacctRows)) + `"`
	for _, other := range []*workloads.Contents{
		parse(t, sacctRows, columns),
		parse(t, strings.ReplaceAll(sacctRows, "\n", "|\n"), columns),
		parse(t, strings.ReplaceAll(sacctHeader+sacctRows, "\n", "|\r\n"), workloads.Options{}),
		parse(t, sacctHeader+sacctRows+sacctHeader+sacctRows, workloads.Options{}),
		parse(t, quoted, workloads.Options{}),
	} {
		same(t, slurmTasks(t, other, ""), want)
	}
	same(t, arrivals(t, sacctHeader+sacctRows, workloads.Options{IDs: []string{"8-9"}, Partitions: []string{"accel", "old"}, Load: 2}), "8_1@60 9#2@120")
}

func TestSacctOnItsCluster(t *testing.T) {
	log := parse(t, sacctHeader+sacctRows, workloads.Options{})
	same(t, slurmTasks(t, log, slurmConf), []string{
		"7 at 0: 120s x4 limit 300 by ann on 2 MiB 1024 partition:main waited 30",
		"9 at 20: 30s x5 spread by ann on 1 partition:main waited 0",
		"8_1 at 60: 65s x2 limit 60 by bo on 1 MiB 512 gpu:1 gpu_a100:1 partition:accel overuse true waited 5",
		"9#2 at 180: 86401s x1 by ann on 1 gpu:2 partition:main waited 20",
		"job of the partition old, which the platform lacks, put in the default one (line 7)",
		"job that needs gpu_t4, which the platform lacks, given GPUs of any type (line 7)",
	})
	same(t, slurmTasks(t, log, "SelectTypeParameters=CR_CPU\nNodeName=n")[0], "7 at 0: 120s x4 limit 300 by ann on 2 waited 30")
}

func TestSacctOtherColumns(t *testing.T) {
	for text, want := range map[string][]string{
		"JobIDRaw|Submit|ElapsedRaw|TimelimitRaw|NCPUS|NodeList|ReqMem\n1|1700000000|9|2|6|n[1-2],m|2Gn\n2|1700000005|9||4|n1|10Mc\n3|1700000006|9||2|n1|2147483748Mn\n": {
			"1 at 0: 9s x2 limit 120 on 3 MiB 2048 waited -1", "2 at 5: 9s x4 on 1 MiB 40 waited -1", "3 at 6: 9s x2 on 1 MiB 200 waited -1",
		},
		"JobID|Submit|Start|End|AllocCPUS\n1|2025-03-01 10:00:00|2025-03-01 10:00:05|Unknown|1\n2|2025-03-01T11:00:10+01:00|2025-03-01 10:00:10|2025-03-01 10:01:00|1K\n": {
			"1 at 0: 55s x1 on 1 waited 5", "2 at 10: 50s x1024 spread on 1 waited 0",
		},
		"JobID|Submit|Elapsed|ReqTRES|AllocTRES\n1|1700000000|00:09|cpu=1,gres/gpu=1|cpu=2,gres/gpu:a100=1,node=1\n": {"1 at 0: 9s x2 on 1 gpu:1 partition:main waited -1"},
		"JobID|JobName|Submit|Elapsed|NCPUS|SubmitLine\n1|a|b|1700000000|00:09|1|x\n":                                {"1 at 0: 9s x1 on 1 waited -1"},
	} {
		conf := ""
		if strings.Contains(text, "TRES") {
			conf = slurmConf
		}
		same(t, slurmTasks(t, parse(t, text, workloads.Options{}), conf), want)
	}
}

func TestSacctFaults(t *testing.T) {
	const header, good = "JobID|JobName|User|Comment|Submit|Elapsed|AllocTRES\n", "1|a|u||1700000000|00:09|cpu=1\n"
	for row, why := range map[string]string{
		"2|a|u||1700000000|00:09":          "row with too few cells",
		"2|a|b|u||1700000000|00:09|cpu=1":  `row whose surplus "|" could belong to several columns`,
		"2|a|u||1700000000|9|cpu=1":        "row with a malformed Elapsed",
		"2|a|u||soon|00:09|cpu=1":          "row with a malformed Submit",
		"2|a|u||1700000000|00:09|cpu=many": "row with a malformed AllocTRES",
		"2|a|u||Unknown|00:09|cpu=1":       "job without a submit time",
		"2|a|u||1700000000|00:09|":         "job without CPUs",
		strings.TrimSpace(good):            "row of a run that is listed twice",
	} {
		c := parse(t, header+good+row, workloads.Options{})
		if c.Skipped != 1 || c.Workload.Tasks != 1 || c.Notes[0] != why+" skipped (line 3)" {
			t.Errorf("%s: %d skipped, with %q", row, c.Skipped, c.Notes)
		}
	}
	for text, want := range map[string]string{
		header + "1|a|u||02/01/2025 10:00|00:09|cpu=1": `f:2: Submit "02/01/2025 10:00" does not begin with its year`,
		"JobID|Elapsed|NCPUS\n1|00:09|1":               "the column Submit is missing",
		"JobID|Submit|NCPUS\n1|1700000000|1":           "the column Elapsed is missing",
		"JobID|Submit|Elapsed\n1|1700000000|00:09":     "the column AllocTRES is missing",
		"Submit|Elapsed|NCPUS\n1700000000|00:09|1":     "the column JobID is missing",
		"JobID|Submit|Elapsed|NCPUS|Timelimt\n":        "did you mean Timelimit",
		"JobID  Submit  Elapsed\n-----  ---  ---\n":    "--parsable2",
		sacctRows: "name its columns",
		header:    "it lists no jobs",
	} {
		refuses(t, text, workloads.Options{}, want)
	}
	refuses(t, good, workloads.Options{Columns: strings.Split("JobID,A,B,C,Submit,Elapsed,AllocTRES,D", ",")}, "columns names 8, but the row has 7 cells")
}

func TestSlurmConf(t *testing.T) {
	const memory = " with 1.073741824e+09 "
	expect(t, slurmConf, workloads.Options{}, "slurm.conf",
		"c08r1 8x1Gf"+memory+"partition:main", "c09r1 8x1Gf"+memory+"partition:main", "c10r1 8x1Gf"+memory+"partition:main",
		"g1 4x1Gf"+memory+"fast,new,partition:main,partition:accel", "generic resource mps left out (line 16)")
	c, want := parse(t, slurmConf, workloads.Options{}), entities.DefaultSlurm()
	same(t, c.Hosts[3].Resources.String(), "gpu:3 gpu_a100:2 gpu_v100_16:1")
	want.Window, want.BackfillInterval, want.Multifactor, want.WeightAge, want.HalfLife = 3600, 10, true, 500, 36*3600
	want.Weights = map[string]int{"c08r1": 3, "c09r1": 3, "c10r1": 3, "g1": 1}
	want.Partitions = []entities.Partition{
		{Name: "main", Default: true, MaxTime: 90 * 60, Tier: 1, JobFactor: 1}, {Name: "accel", MaxTime: 2*86400 + 30, MaxNodes: 1, Tier: 5, JobFactor: 1},
	}
	want.LeftOut = []string{"CR_Pack_Nodes", "bf_continue", "PreemptType", "AllowGroups of partitions"}
	same(t, *c.Slurm, want)

	open := func(name string, _ int) (string, []byte, error) {
		if name != "nodes.conf" {
			return "", nil, errors.New("no such file")
		}
		return name, []byte("NodeName=n[1-2] CPUs=3 RealMemory=2 MemSpecLimit=1"), nil
	}
	expect(t, "ClusterName=x\nInclude nodes.conf", workloads.Options{Open: open}, "slurm.conf", "n1 3x1Gf with 1.048576e+06", "n2 3x1Gf with 1.048576e+06")
	for text, want := range map[string]string{
		"NodeName=n[1-2":                              "has a bracket without its partner",
		"NodeName=n[3-2]":                             "neither a number nor a rising range",
		"NodeName=n CPUs=four":                        `f:1: CPUs must be a whole number from 1, not "four"`,
		`NodeName="n CPUs=4"`:                         "NodeName must be a host list",
		"NodeName=n\u00a0CPUs=0":                      "CPUs must be",
		"NodeName=n CPUs 4":                           "expected Key=value",
		"NodeName=n\nPartitionName=p Nodes=m":         `f:2: no line defines the node "m"`,
		"NodeName=n\nPartitionName=p MaxTime=2d":      "MaxTime must be minutes",
		"NodeName=n\nSchedulerParameters=bf_window=x": "bf_window must be",
		"ClusterName=x":                               "there are no nodes",
		"ClusterName=x\nInclude lost.conf":            "f:2: no such file",
	} {
		refuses(t, text, workloads.Options{Open: open}, want)
	}
}

// The sums are of the files' own cells, over the rows that are no steps.
func TestPublicSlurmLogs(t *testing.T) {
	for name, log := range map[string]struct {
		columns                 string
		coreSeconds, gpuSeconds float64
	}{
		"fox-sacct.txt": {"JobID,JobIDRaw,User,Account,State,Start,End,AveCPU,AveDiskRead,AveDiskWrite,AveRSS,AveVMSize,ElapsedRaw,ExitCode,Layout,MaxRSS,MaxVMSize," +
			"MinCPU,ReqCPUS,ReqMem,ReqNodes,Reservation,Submit,Suspended,SystemCPU,TimelimitRaw,UserCPU,NodeList,Partition,AllocTRES,Priority,JobName", 215003524, 3360033},
		"xdmod-phillips.log.gz": {"JobID,JobIDRaw,Cluster,Partition,QOS,Account,Group,GID,User,UID,Submit,Eligible,Start,End,Elapsed,ExitCode,State,NNodes,NCPUS," +
			"ReqCPUS,ReqMem,ReqTRES,AllocTRES,Timelimit,NodeList,JobName", 42364758, 1824886},
	} {
		data, err := os.ReadFile(publicdata.Path(t, "slurm/"+name))
		if err != nil {
			t.Fatal(err)
		}
		got, err := inventory.Of(parse(t, string(data), workloads.Options{Columns: strings.Split(log.columns, ",")}))
		if err != nil || got.CoreSeconds != log.coreSeconds || got.GPUSeconds != log.gpuSeconds {
			t.Errorf("%s: %+v, %v", name, got.TaskSummary, err)
		}
	}
}

func FuzzSlurm(f *testing.F) {
	fuzz(f, workloads.Options{}, sacctHeader+sacctRows, slurmConf)
}

// FuzzLogOnCluster fits any log to any slurm.conf. Unlike FuzzSlurm it admits the log's long figures, such as seconds since 1970.
func FuzzLogOnCluster(f *testing.F) {
	f.Add(sacctHeader+sacctRows, slurmConf)
	f.Add("JobIDRaw|UID|Account|QOS|Submit|Start|ElapsedRaw|TimelimitRaw|NCPUS|NodeList|ReqMem|ReqTRES\n1|7|lab|high|1700000000|1700000005|61|1|4|n[1-2]|2Gc|gres/gpu=1\n",
		"NodeName=n[1-2] Boards=1 SocketsPerBoard=2 RealMemory=99 MemSpecLimit=9 Gres=gpu:2\nPartitionName=p Nodes=ALL DefaultTime=1:30 LLN=YES\n")
	large := regexp.MustCompile(`\d{5}`)
	f.Fuzz(func(t *testing.T, logText, confText string) {
		if large.MatchString(confText) {
			t.Skip("it may rightly ask for millions of hosts")
		}
		log, logErr := workloads.Parse("f", []byte(logText), workloads.Options{})
		conf, confErr := workloads.Parse("f", []byte(confText), workloads.Options{})
		for _, err := range []error{logErr, confErr} {
			if err != nil && !strings.HasPrefix(err.Error(), "f:") {
				t.Fatalf("the error does not name the file: %v", err)
			}
		}
		if logErr != nil || confErr != nil || log.Workload == nil || conf.Slurm == nil {
			return
		}
		platform, err := entities.PlatformOf(network.Star, network.Link{Bandwidth: 1}, conf.Hosts...)
		if err != nil {
			t.Fatalf("the hosts are no platform: %v", err)
		}
		if w, _, err := log.WorkloadOn(platform.WithSlurm(conf.Slurm)); err == nil && len(jobsIn(t, w)) > log.Workload.Tasks {
			t.Errorf("on the cluster, the log has more than its %d jobs", log.Workload.Tasks)
		}
	})
}
