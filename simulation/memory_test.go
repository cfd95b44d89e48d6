package simulation_test

import (
	"fmt"
	"runtime"
	"testing"
	"weak"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/simulation"
)

// One job is in flight at a time. They take turns on pairs of hosts, so whatever is kept for a host's last task would keep too many.
func TestMemoryFollowsTheJobsInFlight(t *testing.T) {
	const jobs, pairs, mostKept = 400, 8, 4
	const first, last, mostBytesAJob = 100, 356, 64 // when the heap is weighed
	hosts := make([]entities.Host, 2*pairs)
	for i := range hosts {
		hosts[i] = entities.Host{Name: fmt.Sprint("h", i), Speed: 1, Memory: 2}
	}
	platform := must(entities.PlatformOf(network.Star, network.Link{Bandwidth: 1}, hosts...))
	stream := func(yield func(entities.Job, error) bool) {
		for i := range jobs {
			job := entities.Draft{Name: fmt.Sprint("j", i)}
			add := func(name string, host int, memory float64) int {
				return job.Add(entities.Task{Name: name, Work: 1, Submit: 100 * float64(i), Terms: &entities.Terms{Host: hosts[host%len(hosts)].Name, Memory: memory}})
			}
			job.Pass(entities.Datum{Bytes: 1}, add("a", 2*i, 1), add("b", 2*i+1, 0))
			add("queued", 2*i, 0)
			add("queued too", 2*i, 0)
			if !yield(job.Job()) {
				return
			}
		}
	}
	specs, quick := []string{"heft:book_links=true"}, map[string]string{
		"ga": ":population=2,generations=1", "pso": ":particles=1,iterations=1", "pso-hc": ":evaluations=10", "refine": ":evaluations=1",
	}
	for _, entry := range must(scenario.NewCatalog(nil)).Brokers {
		if entry.Name != "uniform-progress" { // which refuses dependencies
			specs = append(specs, entry.Name+quick[entry.Name])
		}
	}
	for _, spec := range specs {
		seen := make([]weak.Pointer[entities.Task], 0, jobs)
		kept, grown := 0, 0
		count := events.Observer{JobArrived: func(e events.JobArrived) {
			if seen = append(seen, weak.Make(&e.Spec.Tasks()[0])); len(seen) == first {
				grown = -heap()
			} else if len(seen) == last {
				grown += heap()
				for _, tasks := range seen {
					if tasks.Value() != nil {
						kept++
					}
				}
			}
		}}
		workload := &entities.Workload{Jobs: stream, Traits: entities.Dependencies}
		config := simulation.Config{Platform: platform, Workload: workload, BrokerName: spec, Observers: []events.Observer{count}}
		config.TrustWorkload = true // the checks keep the names of the first 100,000 jobs
		if _, err := simulation.Run(t.Context(), config); err != nil {
			t.Errorf("%s: %v", spec, err)
		} else if kept < 1 || kept > mostKept {
			t.Errorf("under %s, %d jobs are in memory when one is in flight", spec, kept)
		} else if each := grown / (last - first); each > mostBytesAJob {
			t.Errorf("under %s, each job leaves %d bytes behind", spec, each)
		}
	}
}

func heap() int {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc)
}
