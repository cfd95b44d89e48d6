package workloads

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/sim"
)

// Lublin generates the rigid jobs of Lublin and Feitelson, "The workload on parallel supercomputers: modeling
// the characteristics of rigid jobs", JPDC 63(11), 2003. Each is one task that takes its cores from any hosts of
// a site, as a job of a log does. Its time is whole seconds at the reference speed, and time 0 is midnight.
//
// The parameters are those of the authors' program; mix the fits batch and interactive to have both. With the fit
// all:
//
//   - 24.4% of jobs are serial. For the others, log₂ of the width is uniform from 0.8 to a knee with the chance 0.86,
//     and otherwise from there to log₂ MaxCores. The knee is 2.5 below that, and at least 1.5. Then 57.6% of all jobs
//     are rounded to a power of 2 that fits.
//   - The logarithm of a run time is gamma(4.2, 0.94) with the chance 0.78 − 0.0054 × width, and otherwise gamma(312,
//     0.03). It is at most 12.
//   - The logarithm of a gap is gamma(10.46, 0.4871), and at most 13. Gaps pass faster by day: each half hour has its
//     weight from gamma(8.1737, 3.9631).
//
// Gaps have a heavy tail. The model's mean is 911 s, and the mean of 10,000 gaps has a standard deviation of 63 s.
// The authors' program rounds each gap down, so its days drift early by half a second a job. Ours do not.
type Lublin struct {
	Jobs     int     `default:"1000" min:"1" max:"1e9" doc:"how many arrive"`
	Hosts    int     `default:"128" min:"1" max:"1e6" doc:"single-core hosts, if no platform is given"`
	MaxCores int     `min:"1" max:"1e7" doc:"the size of the machine that the model is for; the cores of the platform's largest site if not given"`
	Fit      string  `default:"all" choices:"all,batch,interactive" doc:"the jobs to which the parameters were fitted"`
	Rate     float64 `default:"1" min:"1e-6" max:"1e6" doc:"multiplies the rate of arrivals; a day keeps its 24 hours"`
}

// A lublinFit is one column of the model's parameters.
type lublinFit struct {
	// The shares of all jobs that have one core, and that are rounded to a power of 2.
	serial, powerOfTwo float64
	// The log₂ of other widths is uniform from low to a knee with the chance narrow, and otherwise from there
	// to a top. The top lies so far below the machine's size, and the knee so far below the top.
	low, narrow, belowSize, belowTop float64
	// The logarithm of a run time is short with the chance chance + perCore × width, and otherwise long.
	short, long     gamma
	chance, perCore float64
	// The logarithm of a gap at the mean rate, and the half hour of an arrival.
	gap, halfHour gamma
}

type gamma struct{ shape, scale float64 }

func (g gamma) from(random *rand.Rand) distuv.Gamma {
	return distuv.Gamma{Alpha: g.shape, Beta: 1 / g.scale, Src: random}
}

// lublinFits has the shape of each gap as that of the rush hours, times the authors' ratio for the whole day.
func lublinFits() map[string]lublinFit {
	return map[string]lublinFit{
		"all": {
			serial: 0.244, powerOfTwo: 0.576, low: 0.8, narrow: 0.86, belowTop: 2.5,
			short: gamma{4.2, 0.94}, long: gamma{312, 0.03}, chance: 0.78, perCore: -0.0054,
			gap: gamma{10.2303 * 1.0225, 0.4871}, halfHour: gamma{8.1737, 3.9631},
		},
		"batch": {
			serial: 0.2927, powerOfTwo: 0.6686, low: 1.2, narrow: 0.875, belowTop: 2,
			short: gamma{6.57, 0.823}, long: gamma{639.1, 0.0156}, chance: 0.6986, perCore: -0.003,
			gap: gamma{6.0415 * 1.0519, 0.8531}, halfHour: gamma{6.1271, 5.2740},
		},
		"interactive": {
			serial: 0.1541, powerOfTwo: 0.625, low: 1, narrow: 0.705, belowSize: 1.5, belowTop: 2.5,
			short: gamma{3.8351, 0.6605}, long: gamma{7.073, 0.6856}, chance: 0.9156, perCore: -0.0118,
			gap: gamma{6.5510 * 0.9797, 0.6621}, halfHour: gamma{8.9186, 3.6680},
		},
	}
}

// The model draws again where a logarithm is above these: 45 hours, and 5 days.
const mostLogTime, mostLogGap = 12, 13

// ImpliedHosts returns the platform that the jobs imply.
func (l Lublin) ImpliedHosts() ([]entities.Host, error) { return machines(l.Hosts), nil }

// Generate draws the workload. With MaxCores it needs no target. A longer stream begins with a shorter one.
func (l Lublin) Generate(key sim.Key, target *Target) (*entities.Workload, error) {
	fit, known := lublinFits()[cmp.Or(l.Fit, "all")]
	size, rate := l.MaxCores, cmp.Or(l.Rate, 1)
	if size == 0 && target != nil {
		size = target.workers().largestSite()
	}
	switch {
	case !known:
		return nil, fmt.Errorf("fit must be all, batch or interactive, not %q", l.Fit)
	case l.Jobs < 1 || size < 1 || !(rate > 0):
		return nil, errors.New("jobs and max_cores must be at least 1, and rate above 0")
	}
	w, day := &entities.Workload{Tasks: l.Jobs}, newDailyCycle(fit.halfHour)
	if size > 1 {
		w.Traits = entities.MultiCore | entities.MultiHost
	}
	w.Jobs = func(yield func(entities.Job, error) bool) {
		gaps, shapes, blocks := key.Named("arrivals").Rand(), key.Named("jobs").Rand(), newBlocks()
		spread, elapsed, submit := &entities.Terms{Spread: true}, 0.0, 0.0
		for i := range l.Jobs {
			elapsed += expBelow(mostLogGap, fit.gap.from(gaps).Rand) / rate
			submit = max(submit, math.Floor(day.clock(elapsed))) // whatever the rounding
			one, cores := blocks.task(), fit.width(size, shapes)
			one[0] = entities.Task{
				Name: blocks.numbered("j", i+1), Work: fit.seconds(cores, shapes) * DefaultReferenceSpeed, Submit: submit, Cores: cores, Nodes: 1, Position: i,
			}
			if cores > 1 {
				one[0].Terms = spread
			}
			if job, err := entities.NewJob(one[0].Name, one, nil, nil); !yield(job, err) || err != nil {
				return
			}
		}
	}
	return w, nil
}

func (f *lublinFit) width(size int, random *rand.Rand) int {
	const leastKnee = 1.5 // which the authors suggest for 8 cores
	kind := random.Float64()
	if kind < f.serial || size == 1 {
		return 1
	}
	top := max(1, math.Log2(float64(size))-f.belowSize)
	from, to := min(top, max(leastKnee, top-f.belowTop)), top
	if random.Float64() < f.narrow {
		from, to = min(f.low, from), from
	}
	log := between(from, to, random)
	if kind < f.serial+f.powerOfTwo {
		log = min(math.Round(log), math.Floor(math.Log2(float64(size))))
	}
	return int(math.Round(math.Exp2(log)))
}

func (f *lublinFit) seconds(cores int, random *rand.Rand) float64 {
	return math.Floor(expBelow(mostLogTime, func() float64 {
		if random.Float64() < f.chance+float64(f.perCore*float64(cores)) {
			return f.short.from(random).Rand()
		}
		return f.long.from(random).Rand()
	}))
}

func expBelow(limit float64, draw func() float64) float64 {
	for {
		if x := draw(); x <= limit {
			return math.Exp(x)
		}
	}
}
