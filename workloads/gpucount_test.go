package workloads_test

import (
	"testing"

	"github.com/gridloom/gridloom/internal/analysis/inventory"
	"github.com/gridloom/gridloom/workloads"
)

func TestInspectCountsGPUs(t *testing.T) {
	hosts, err := inventory.Of(parse(t, "name,count,resources\na,2,gpu:4 licence:1\nb,1,gpu:1\n", workloads.Options{}))
	if err != nil || hosts.GPUs != 2*4+1 {
		t.Errorf("got %+v, %v", hosts.PlatformSummary, err)
	}
	tasks, err := inventory.Of(parse(t, "id,work,nodes,resources\na,10Gf,2,gpu:3\nb,8Gf,1,gpu:0.5\nc,5Gf,1,\n", workloads.Options{}))
	if err != nil || tasks.GPUSeconds != 10*2*3+8*0.5 {
		t.Errorf("got %+v, %v", tasks.TaskSummary, err)
	}
}
