package studies

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFGDTakesLists(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "lists, #1 $2")
	must(t, os.Mkdir(folder, 0o777))
	must(t, os.WriteFile(filepath.Join(folder, "openb_node_list_gpu_node.csv"), []byte("sn,cpu_milli,memory_mib,gpu,model\nn,8000,1024,2,T4\n"), 0o666))
	must(t, os.WriteFile(filepath.Join(folder, "openb_pod_list_default.csv"), []byte("name,cpu_milli,memory_mib,num_gpu,gpu_milli\np,500,1,1,300\n"), 0o666))
	study, err := fgd().WithData(folder)
	must(t, err)
	for i, demand := range []string{"demand: 1}", "demand: 1.3}"} {
		part := study.Parts(false)[i]
		if runs := planOf(t, part.Scenario).Runs; runs != 6*10 || !strings.Contains(part.Scenario, demand) || strings.Contains(part.Scenario, "mix") {
			t.Errorf("%s has %d runs, want ten of each broker on the lists:\n%s", part.Name, runs, part.Scenario)
		}
	}
}
