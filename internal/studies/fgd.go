package studies

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"regexp"

	"github.com/gridloom/gridloom/internal/input/confined"
)

//go:embed fgd.yaml
var fgdScenario string

// fgd needs openb_node_list_gpu_node.csv and openb_pod_list_default.csv.
func fgd() Study {
	return Study{
		Name:    "fgd",
		Summary: "FGD against five other ways to pack pods on Alibaba's GPU cluster.",
		Source:  `Weng et al., "Beware of Fragmentation: Scheduling GPU-Sharing Workloads with Fragmentation Gradient Descent", 2023`,
		Caveats: []string{
			"The published figures are those in the authors' repository for the default pod list, and hold for no other.",
			"Our fgd takes its typical pods from those that it is to place, and theirs from the list that those are drawn from.",
		},
		WithoutData: "These runs are on made-up pods and nodes, so the published figures do not apply to them; give the folder of Alibaba's lists with --data.",
		scenario:    fgdScenario,
		withData:    withLists,
		metrics:     []string{"gpu_utilization"},
		claims:      fgdClaims,
	}
}

var madeUpLists = regexp.MustCompile(`(?s)# Made up from here.*?# To here, for a demand of ([\d.]+)\.\n`)

// withLists takes the folder that has the two lists, under the authors' names. They may be gzipped.
func withLists(scenario, folder string) string {
	find := func(name string) string {
		path := filepath.Join(folder, name)
		if _, err := confined.Stat(path + ".gz"); err == nil {
			return path + ".gz"
		}
		return path
	}
	return madeUpLists.ReplaceAllStringFunc(scenario, func(block string) string {
		return fmt.Sprintf("platform: {use: %q}\nworkload: {use: %q, millicores: true, demand: %s}\n",
			find("openb_node_list_gpu_node.csv"), find("openb_pod_list_default.csv"), madeUpLists.FindStringSubmatch(block)[1])
	})
}

// The tolerance was set before any result was seen.
const allocationPoints = 0.5

func fgdClaims(runs byPart) (claims []Claim) {
	published := []struct {
		name, broker string
		percent      [2]float64
	}{
		{"Random", "pack:by=random,wait=false", [2]float64{86.30, 87.47}},
		{"DotProd", "pack:by=dot-product,wait=false", [2]float64{90.62, 90.85}},
		{"GpuClustering", "pack:by=gpu-clustering,wait=false", [2]float64{91.65, 91.88}},
		{"GpuPacking", "pack:by=gpu-packing,wait=false", [2]float64{91.78, 92.00}},
		{"BestFit", "pack:by=best-fit,wait=false", [2]float64{92.86, 93.08}},
		{"FGD", "fgd:wait=false", [2]float64{95.23, 95.39}},
	}
	for i, asked := range []string{"100", "130"} {
		for _, theirs := range published {
			// All pods run at the same time and equally long, so the utilization is the share that is allocated.
			sample := runs["asked-"+asked].where("broker", theirs.broker).sample("gpu_utilization")
			for k := range sample.Values {
				sample.Values[k] *= 100
			}
			claim := fmt.Sprintf("%s%% asked for: %s allocates", asked, theirs.name)
			claims = append(claims, nearPercentage(claim, theirs.percent[i], sample.Mean(), allocationPoints))
		}
	}
	return claims
}
