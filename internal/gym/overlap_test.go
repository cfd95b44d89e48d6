package gym

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOverlapIsTold(t *testing.T) {
	const one, vms = "tasks: [{id: a, work: 1Gf}]", "vms: [{name: v, count: 2}]"
	log := writeLog(t, 60)
	for _, c := range []struct {
		environment, workload string
		jobs                  int
		want                  bool
	}{
		{"queue", "lublin:jobs=9,hosts=8", 0, false},
		{"queue", log, 5, false},
		{"queue", "{" + one + "}", 0, true},
		{"queue", "{" + one + ", interval: 9}", 3, true},
		{"queue", "{" + one + ", interval: 9, jobs: 50}", 3, true},
		{"queue", "{mix: ['bag:tasks=3', {" + one + "}]}", 0, false},
		{"queue", "{mix: ['bag:tasks=3', " + log + "]}", 0, true},
		{"queue", "{use: bag, tasks: 3, " + vms + "}", 0, false},
		{"placement", "{use: bag, tasks: 3, " + vms + "}", 0, true},
		{"placement", "planetlab-like:count=2", 0, false},
	} {
		config := queueOn("platform: {hosts: [{name: h, cores: 8}]}\nworkload: " + c.workload)
		config.Environment, config.Jobs = c.environment, c.jobs
		if g := start(t, config); g.overlap(g.placesVMs) != c.want {
			t.Errorf("wrong for %+v", c)
		}
	}
}

func TestWhatCannotBeCutIsRefused(t *testing.T) {
	pods := filepath.Join(t.TempDir(), "pods.csv")
	if err := os.WriteFile(pods, []byte("name,cpu_milli,memory_mib,num_gpu,gpu_milli\na,1000,1,1,100\nb,1000,1,1,200\nc,1000,1,1,300\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for workload, want := range map[string]string{"{vms: [{name: v}]}": "only VMs", pods + ":demand=1": "draws anew"} {
		c := queueOn("platform: {hosts: [{name: h, cores: 8, resources: {gpu: 8}}]}\nworkload: " + workload)
		c.Jobs = 2
		if _, err := open(t.Context(), newResolver(), &c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", workload, err)
		}
	}
}
