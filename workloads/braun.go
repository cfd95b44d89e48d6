package workloads

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/sim"
)

// ETC generates independent tasks with an expected time on each host, by the range-based
// method of Braun et al., "A Comparison of Eleven Static Heuristics", JPDC 61(6), 2001.
//
// A task has a base time, uniform from 1 to 3,000 (hi) or 100 (lo). Each host multiplies
// that by a factor of its own, uniform from 1 to 1,000 (hi) or 10 (lo). A class names the
// consistency, then the first range, then the second. In a consistent one (c) each task's
// times rise from host to host; in a semi-consistent one (s) they do over the first, third,
// fifth host and so on; in an inconsistent one (i) they stay as drawn.
type ETC struct {
	Tasks int    `default:"512" min:"1" max:"1e9" doc:"how many arrive"`
	Hosts int    `default:"16" min:"1" max:"1e6" doc:"how many hosts, unless the scenario has a platform"`
	Class string `default:"i_hihi" choices:"c_hihi,c_hilo,c_lohi,c_lolo,s_hihi,s_hilo,s_lohi,s_lolo,i_hihi,i_hilo,i_lohi,i_lolo" doc:"consistency, and how much tasks and then machines differ"`
	Pace
}

// ImpliedHosts returns the platform that the workload implies, unless the tasks are too many for it.
func (e ETC) ImpliedHosts() ([]entities.Host, error) {
	if err := (bulk{tasks: 1, times: float64(e.Hosts)}).checkJobs(e.Tasks, e.Interval); err != nil {
		return nil, err
	}
	return machines(e.Hosts), nil
}

var etcClass = lazy.Regexp(`^([csi])_(hi|lo)(hi|lo)$`)

// Generate draws the workload for the target's hosts, whatever their speeds. Each class
// has draws of its own.
func (e ETC) Generate(key sim.Key, target *Target) (*entities.Workload, error) {
	class := etcClass().FindStringSubmatch(e.Class)
	if class == nil {
		return nil, fmt.Errorf("class must be c, s or i, then _, then hi or lo twice, not %q", e.Class)
	} else if target == nil {
		return nil, errors.New("etc needs a target")
	}
	var (
		names      = target.hosts().names
		stride     = map[string]int{"c": 1, "s": 2}[class[1]]
		mostBase   = map[string]float64{"hi": 3000, "lo": 100}[class[2]]
		mostFactor = map[string]float64{"hi": 1000, "lo": 10}[class[3]]
	)
	return e.ofTasks("etc", e.Tasks, key.Named(e.Class), func(_ int, random *rand.Rand) entities.Task {
		base, seconds := between(1, mostBase, random), make([]float64, len(names))
		for i := range seconds {
			seconds[i] = base * between(1, mostFactor, random)
		}
		if stride > 0 {
			sortEvery(stride, seconds)
		}
		return entities.Task{Terms: &entities.Terms{Times: entities.Times{Hosts: names, Seconds: seconds}}}
	})
}

// sortEvery sorts the values at the multiples of stride among themselves.
func sortEvery(stride int, values []float64) {
	picked := make([]float64, 0, len(values)/stride+1)
	for i := 0; i < len(values); i += stride {
		picked = append(picked, values[i])
	}
	slices.Sort(picked)
	for i, value := range picked {
		values[i*stride] = value
	}
}
