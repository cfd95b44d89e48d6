package workloads_test

import (
	"math"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/workloads"
)

func checkShares(t *testing.T, d workloads.DataJobs, want map[string]float64) {
	t.Helper()
	d.Jobs, d.Prefix, d.At = 20_000, "f", []string{"h"}
	w, err := d.Generate(sim.NewKey(1), nil)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]float64{}
	for job, err := range w.Jobs {
		if err != nil {
			t.Fatal(err)
		}
		got[strings.Join(job.Tasks()[0].Terms.Reads, " ")] += 1 / float64(d.Jobs)
	}
	for reads, share := range want {
		if math.Abs(got[reads]-share) > 4*math.Sqrt(share*(1-share)/float64(d.Jobs)) || len(got) != len(want) {
			t.Errorf("%v of the jobs read %s, want %v; all: %v", got[reads], reads, share, got)
		}
	}
}

// The weights are 6, 3 and 2, and the second file is drawn from those that are left.
func TestDataJobsFollowZipfsLaw(t *testing.T) {
	checkShares(t, workloads.DataJobs{Files: 3, Reads: 2, Zipf: 1}, map[string]float64{
		"f1 f2": 6.0 / 11 * 3 / 5, "f1 f3": 6.0 / 11 * 2 / 5, "f2 f1": 3.0 / 11 * 6 / 8, "f2 f3": 3.0 / 11 * 2 / 8, "f3 f1": 2.0 / 11 * 6 / 9, "f3 f2": 2.0 / 11 * 3 / 9,
	})
}

func TestDataJobsReadWholeSets(t *testing.T) {
	checkShares(t, workloads.DataJobs{Sets: []int{2, 1, 1}, Chances: []float64{3, 0, 1}}, map[string]float64{"f1 f2": 0.75, "f4": 0.25})
}

// From CERN, each site that takes jobs gets the bandwidth of its own link. No route goes by the slow links through Russia.
func TestTheCMSTestbedsRoutes(t *testing.T) {
	hosts, topology, _ := workloads.CMSTestbed{Pooled: true}.Build(sim.Key{})
	platform, err := entities.NewPlatform(hosts, topology)
	if err != nil || len(hosts) != 20 {
		t.Fatalf("%d hosts: %v", len(hosts), err)
	}
	for name, megabits := range map[string]float64{"padova": 155, "bari": 45, "catania": 100, "roma": 45, "bologna": 155, "wisconsin": 622, "ufl": 622, "fnal": 1000} {
		site, _ := platform.Find(name)
		if _, path := topology.FindPath(nil, 0, site); path.Bandwidth != megabits*1e6/8 {
			t.Errorf("%s gets %v bytes a second, want %v Mbit", name, path.Bandwidth, megabits)
		}
	}
}
