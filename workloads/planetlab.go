package workloads

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/units"
	"github.com/gridloom/gridloom/workloads/internal/planetlab"
)

// PlanetLabHosts is the data centre of Beloglazov and Buyya (2012): HP ProLiant ML110 G4 and
// G5 in turn, with their SPECpower figures, on a star.
//
// A G4 has 2 × 1860 MIPS and draws 86 to 117 W. A G5 has 2 × 2660 MIPS and draws 93.7 to 135 W. Both have 4096 MB.
type PlanetLabHosts struct {
	Count     int             `default:"800" min:"1" max:"1e7" doc:"G4 and G5 in turn"`
	Bandwidth units.Bandwidth `default:"62.5MBps" inf:"ok" doc:"of each link: the half of 1Gbps that is for migrating"`
}

// Random reports that the platform does not depend on the key.
func (PlanetLabHosts) Random() bool { return false }

// Build returns the hosts and their network.
func (p PlanetLabHosts) Build(sim.Key) ([]entities.Host, *network.Topology, error) {
	if p.Count < 1 || !(p.Bandwidth > 0) {
		return nil, nil, errors.New("count and bandwidth must be positive")
	}
	models := [...]entities.Host{
		{Name: "g4-", Cores: 2, Speed: 1860e6, Memory: 4096e6, Power: power.Table(86, 89.4, 92.6, 96, 99.5, 102, 106, 108, 112, 114, 117)},
		{Name: "g5-", Cores: 2, Speed: 2660e6, Memory: 4096e6, Power: power.Table(93.7, 97, 101, 105, 110, 116, 121, 125, 129, 133, 135)},
	}
	hosts, names := make([]entities.Host, p.Count), make([]string, p.Count)
	for i := range hosts {
		hosts[i] = models[i%2]
		hosts[i].Name += strconv.Itoa(i/2 + 1)
		names[i] = hosts[i].Name
	}
	return hosts, network.Star(names, network.Link{Bandwidth: float64(p.Bandwidth)}), nil
}

// PlanetLabLike generates VMs of the four types that PlanetLab traces get, with made-up
// traces. Each VM has a lognormal mean, about which its samples are independent, of a beta
// distribution, and rounded to whole percent.
type PlanetLabLike struct {
	Count      int           `default:"1052" min:"1" max:"1e7" doc:"how many VMs"`
	Duration   units.Seconds `default:"24h" min:"300" doc:"how long they run, rounded up to 5 minutes"`
	Mean       float64       `default:"0.123" min:"0.001" max:"0.9" doc:"of the VMs' mean demands, before those are cut off at 0.9"`
	RetireIdle bool          `doc:"a VM ends at the second of two zero samples in a row"`
}

// The spreads are those of the day 20110303, whose mean is 12.3%: a standard deviation
// of 14.8 points between the VMs' means, and of 8.5 within a VM.
const (
	spreadOfMeans = 14.8 / 12.3
	concentration = 11 // the beta distribution's α + β
	highestMean   = 0.9
	mostSamples   = 2e8
)

// Generate draws the workload, for any target. A longer trace begins with a shorter one.
func (p PlanetLabLike) Generate(key sim.Key, _ *Target) (*entities.Workload, error) {
	steps := math.Ceil(float64(p.Duration) / planetlab.Step)
	if p.Count < 1 || !(steps >= 1 && p.Mean > 0) {
		return nil, errors.New("count, duration and mean must be positive")
	} else if samples := steps * float64(p.Count); samples > mostSamples {
		return nil, fmt.Errorf("count and duration make %.3g samples, and the limit is %g", samples, mostSamples)
	}
	sigma := math.Sqrt(math.Log1p(spreadOfMeans * spreadOfMeans))
	traces := make([]planetlab.Trace, p.Count)
	for i := range traces {
		random := key.Named("vm").Indexed(i).Rand()
		mean := min(highestMean, p.Mean*math.Exp(sigma*(random.NormFloat64()-sigma/2)))
		sample := distuv.Beta{Alpha: mean * concentration, Beta: (1 - mean) * concentration, Src: random}
		traces[i] = planetlab.Trace{Name: "vm" + strconv.Itoa(i+1), Shares: make([]float64, int(steps))}
		for step := range traces[i].Shares {
			traces[i].Shares[step] = math.Round(100*sample.Rand()) / 100
		}
	}
	return ofVMs(planetlab.VMs(traces, p.RetireIdle)), nil
}

func ofVMs(vms []entities.VM) *entities.Workload {
	w := entities.NewWorkload(nil, nil)
	w.VMs, w.Traits = vms, entities.VMs
	return w
}
