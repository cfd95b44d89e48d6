package workloads_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/publicdata"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/workloads"
)

const (
	podList = `name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec,qos,pod_phase,creation_time,deletion_time,scheduled_time
late,2500,1024,1,250,T4|A10|T4,LS,Running,30,100,40
early,4000,2048,2,1000,,BE,Failed,10,15,10
pending,1000,512,1,1000,,LS,Pending,20,90,
plain,1000,0,0,0,nan,BE,Running,20,21,20
`
	nodeList = "sn,cpu_milli,memory_mib,gpu,model\na,8000,4096,2,P100\nb,4500,1024,1,T4\nc,2000,1024,0,\n"
	jobList  = "job_id,submit_time,model_name,ddl,num_gpu,duration,user\n0,20,vgg,50,12,7,ann\n1,0,vgg,,0,3,\n"
)

func termsIn(t *testing.T, w *entities.Workload) string {
	t.Helper()
	var all []string
	for _, job := range jobsIn(t, w) {
		task := job.Tasks()[0]
		terms := task.Terms
		all = append(all, fmt.Sprintf("%dx[%v]", task.Nodes, terms.Resources)+unlessZero(" MiB", terms.Memory/(1<<20))+
			unlessZero(" on", strings.Join(terms.Needs, ","))+unlessZero(" due", terms.Deadline))
	}
	return strings.Join(all, "; ")
}

func TestPodsAndNodes(t *testing.T) {
	expect(t, podList, workloads.Options{}, "openb-pods", "early at 10: 5s x4", "plain at 20: 1s x1", "late at 30: 60s x3",
		"cpu_milli rounded up to whole cores, which millicores=true avoids (line 2)", "pod left out, as it was never scheduled (line 4)")
	if got, want := termsIn(t, parse(t, podList, workloads.Options{}).Workload), "1x[gpu:2] MiB 2048; 1x[]; 1x[gpu:0.25] MiB 1024 on A10|T4"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	expect(t, nodeList, workloads.Options{}, "openb-nodes", "a 8x1Gf with 4.294967296e+09 P100", "b 4x1Gf with 1.073741824e+09 T4", "c 2x1Gf with 1.073741824e+09",
		"cpu_milli rounded down to whole cores (line 3)")
	expect(t, "num_switch,num_node_p_switch,num_gpu_p_node,num_cpu_p_node,mem_p_node\n2,1,4,40,1\n", workloads.Options{},
		"gpu-cluster", "node1 40x1Gf with 1.073741824e+09", "node2 40x1Gf with 1.073741824e+09")
}

func TestGPUJobsSpanHostsOnlyIfTheyMust(t *testing.T) {
	expect(t, jobList, workloads.Options{}, "gpu-jobs", "1 at 0: 3s x1", "0 at 20: 7s x1 by ann")
	c := parse(t, jobList, workloads.Options{Load: 2})
	for gpus, want := range map[float64]string{16: "1x[]; 1x[gpu:12] due 40", 8: "1x[]; 2x[gpu:6] due 40", 5: "1x[]; 3x[gpu:4] due 40"} {
		platform, err := entities.NewPlatform([]entities.Host{{Name: "h", Cores: 1, Speed: 1, Resources: entities.Resources{{Name: "gpu", Amount: gpus}}}}, network.Star([]string{"h"}, network.Link{Bandwidth: 1}))
		if err != nil {
			t.Fatal(err)
		}
		w, _, err := c.WorkloadOn(platform)
		if err != nil {
			t.Fatal(err)
		} else if got := termsIn(t, w); got != want {
			t.Errorf("on hosts of %v GPUs: got %s, want %s", gpus, got, want)
		}
	}
}

func TestGPUListsCountWhatTheyCannotUse(t *testing.T) {
	const text = "My jobs\nJob ID;Num GPU;Submit time;Duration\na;1;0;1,5\nb;1;0;\nc;1;-1;1\nd;1,5;0;1\ne;x;0;1\nf;1\ng;1;0;1;9\na;1;2;1\nTotals:;2;2;2,5\n"
	expect(t, text, workloads.Options{}, "gpu-jobs", "a at 0: 1.5s x1", "a.2 at 2: 1s x1", "text above the header left out (line 1)",
		"job left out, as it has no duration (line 4)", "job left out, as its submit_time is negative (line 5)",
		"job left out, as its num_gpu is neither whole nor a share of one (line 6)", "job left out, as its num_gpu is not a number (line 7)",
		"job left out, as its row has too few cells (line 8)", "job left out, as its row has too many cells (line 9)",
		"job left out, as its row is one of totals (line 11)", "repeated name given a suffix, such as .2 (line 10)")
	if skipped := parse(t, text, workloads.Options{}).Skipped; skipped != 7 {
		t.Errorf("%d rows are skipped, want 7", skipped)
	}
}

func TestGPUListRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"job_id,num_gpu,submit_time\n1,1,0\n":                       "f:1: the header has no column duration",
		"sn;cpu_milli;memory_mib;gpu\nn;8000;4.096;1\n":             "f:2: memory_mib: the mark",
		"sn,cpu_milli,gpu\nn,1000,1\n":                              "no column memory_mib",
		"name,cpu_milli,memory_mib,num_gpu\np,1,1,1\n":              "no column gpu_milli",
		"name,cpu_milli,memory_mib,num_gpu,gpu_milli\np,1,1,1,1\n":  "no column creation_time",
		"job_id,num_gpu,submit_time,duration,duration\n1,1,0,1,2\n": "duration appears twice",
		"job_id,num_gpu,submit_time,duration\n1,1,0,\"1,200\"\n":    "f:2: duration: a mark",
		"job_id,num_gpu,submit_time,duration\n1,1,noon,1\n":         "no usable job follows the header; on line 2, its submit_time is not a number",
	} {
		refuses(t, text, workloads.Options{}, want)
	}
	refuses(t, podList, workloads.Options{Demand: 1, Count: 2}, "does not go with")
	if got := parse(t, "id,work,num_gpu,submit_time,duration\na,1,1,0,1\n", workloads.Options{}).Format; got != "csv-tasks" {
		t.Errorf("a list of ours is taken as %s", got)
	}
}

func writeList(t *testing.T, text string) string {
	t.Helper()
	path := t.TempDir() + "/list.csv"
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// Two pods of 1.5 CPUs share three, unless they are rounded up.
func TestMillicoresAreExact(t *testing.T) {
	pods := writeList(t, "name,cpu_milli,memory_mib,num_gpu,gpu_milli,creation_time,deletion_time,scheduled_time\na,1500,1,0,0,0,3600,0\nb,1500,1,0,0,0,3600,0\n")
	for millicores, want := range map[bool][2]float64{true: {3600, 3}, false: {7200, 4}} {
		text := fmt.Sprintf("platform: {hosts: [{name: h, cores: 3, price: 1}]}\nworkload: {use: %q, millicores: %t}", pods, millicores)
		if o := runtest.Run(t, text, runtest.BuiltIn(t, "fcfs")); o.Makespan != want[0] || math.Abs(*o.Cost-want[1]) > 1e-9 {
			t.Errorf("millicores: %t takes %v s and costs %v, want %v", millicores, o.Makespan, *o.Cost, want)
		}
	}
}

func TestDemandDrawsPodsUpToAShareOfTheGPUs(t *testing.T) {
	pods := writeList(t, "name,cpu_milli,memory_mib,num_gpu,gpu_milli\na,1000,1,1,500\nb,1000,1,1,500\nc,1000,1,1,500\nd,1000,1,1,500\n")
	draw := func(demand float64, seed int) (names []string) {
		text := fmt.Sprintf("seed: %d\nplatform: {hosts: [{name: h, resources: {gpu: 4}}]}\nworkload: {use: %q, demand: %v}", seed, pods, demand)
		for _, row := range runtest.Run(t, text, runtest.BuiltIn(t, "fcfs")).Detail.Tasks {
			names = append(names, row.Task)
		}
		return names
	}
	few, many := draw(0.4, 1), draw(1.3, 1) // 1.6 and 5.2 GPUs
	if len(few) != 3 || len(many) != 10 || !slices.Equal(few, many[:3]) || fmt.Sprint(slices.Sorted(slices.Values(many[:4]))) != "[a b c d]" {
		t.Errorf("got %v and %v, want 3 and 10 pods that begin alike, each listed one before any repeat", few, many)
	}
	if slices.Equal(many, draw(1.3, 2)) {
		t.Errorf("another seed draws %v too", many)
	}
}

func TestPublicGPULists(t *testing.T) {
	for name, want := range map[string]float64{
		"openb/openb_pod_list_default.csv.gz": 185294426.97, "gpu-jobs/tiresias-60_job.csv": 26624,
		"gpu-jobs/chronus-philly-slo-2000.csv": 1556779, "gpu-jobs/elasticflow-philly_103959.csv": 154137879,
	} {
		text, err := os.ReadFile(publicdata.Path(t, name))
		if err != nil {
			t.Fatal(err)
		}
		seconds := 0.0
		for _, job := range jobsIn(t, parse(t, string(text), workloads.Options{}).Workload) {
			seconds += job.Tasks()[0].Work / 1e9 * job.Tasks()[0].Terms.Resources.Of("gpu")
		}
		if math.Abs(seconds-want) > 0.01 {
			t.Errorf("%s has %.2f GPU-seconds, want %.2f", name, seconds, want)
		}
	}
}

// The figures are the means of Weng et al. Their single runs lie within 0.25 of those.
func TestPublicPodsArePackedAsPublished(t *testing.T) {
	for broker, want := range map[string]float64{"fgd:wait=false": 95.39, "pack:wait=false": 93.08} {
		result, err := experiment.Run(t.Context(), experiment.Scenario{
			Platform: publicdata.Path(t, "openb/openb_node_list_gpu_node.csv"),
			Workload: publicdata.Path(t, "openb/openb_pod_list_default.csv.gz") + ":demand=1.3,millicores=true", Broker: broker,
		}, experiment.Options{Warn: func(string) {}})
		if err != nil {
			t.Fatal(err)
		} else if got := 100 * result.Own["gpu_utilization"]; math.Abs(got-want) > 0.5 {
			t.Errorf("%s allocates %.2f%%, want %.2f%%", broker, got, want)
		}
	}
}

func FuzzParseGPULists(f *testing.F) { fuzz(f, workloads.Options{}, podList, nodeList, jobList) }
