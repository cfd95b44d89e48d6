package workloads

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/units"
)

// DataJobs generates shared files, and jobs of one task that read some of them. The chance of the file of rank k is
// in proportion to 1/k^Zipf, among those that the job has not drawn yet. With Sets, a job reads a whole set of files instead.
type DataJobs struct {
	Jobs    int         `default:"500" min:"1" max:"1e9" doc:"how many arrive"`
	Files   int         `default:"100" min:"1" max:"1e7" doc:"how many files there are: NAME1, the most popular, NAME2, …"`
	Prefix  string      `default:"file" doc:"their NAME"`
	Bytes   units.Bytes `default:"1GB" doc:"of each file"`
	At      []string    `doc:"the hosts and stores to which their master copies are dealt in turn; all stands for every host; the first host if not given"`
	Reads   int         `default:"5" min:"1" max:"1e4" doc:"how many files a job reads"`
	Zipf    float64     `default:"0.85" min:"0" max:"10" doc:"the exponent of their popularity; 0 makes all alike"`
	Sets    []int       `doc:"in place of files, reads and zipf: the sizes of disjoint sets, of which a job reads one"`
	Chances []float64   `doc:"the weights of the sets; equal if not given"`
	Work    units.Flop  `default:"5Gf" doc:"for each file that a job reads"`
	Pace
}

// Generate draws the workload. It needs a target unless At names the places.
func (d DataJobs) Generate(key sim.Key, target *Target) (*entities.Workload, error) {
	if err := d.check(); err != nil {
		return nil, err
	}
	homes := d.At
	if isAll := slices.Equal(homes, []string{"all"}); (homes == nil || isAll) && target == nil {
		return nil, errors.New("the master copies need a place: give at, or a platform")
	} else if homes == nil || isAll {
		if homes = target.keepers(); len(homes) == 0 {
			return nil, errors.New("the master copies need a place, but all hosts are rented; give at")
		} else if !isAll {
			homes = homes[:1]
		}
	}
	if d.Sets != nil {
		d.Files = 0
		for _, size := range d.Sets {
			d.Files += size
		}
	}
	files, names := make([]entities.SharedFile, d.Files), make([]string, d.Files)
	for i := range files {
		names[i] = d.Prefix + strconv.Itoa(i+1)
		files[i] = entities.SharedFile{Name: names[i], Bytes: float64(d.Bytes), At: homes[i%len(homes):][:1:1]}
	}
	draw := d.byPopularity(names)
	if d.Sets != nil {
		draw = d.bySet(names)
	}
	w, err := d.ofTasks("job", d.Jobs, key, func(_ int, random *rand.Rand) entities.Task {
		reads := draw(random)
		return entities.Task{Work: float64(d.Work) * float64(len(reads)), Terms: &entities.Terms{Reads: reads}}
	})
	if err == nil {
		w.Files = files
	}
	return w, err
}

func (d DataJobs) check() error {
	const mostInSet, mostSets = 10_000, 1000
	switch {
	case d.Sets == nil && (d.Reads < 1 || d.Reads > d.Files):
		return fmt.Errorf("reads must be from 1 to files, which is %d, not %d", d.Files, d.Reads)
	case d.Sets != nil && (len(d.Sets) == 0 || len(d.Sets) > mostSets || slices.Min(d.Sets) < 1 || slices.Max(d.Sets) > mostInSet):
		return fmt.Errorf("sets must have from 1 to %d sizes, each from 1 to %d", mostSets, mostInSet)
	case d.Chances != nil && len(d.Chances) != len(d.Sets):
		return fmt.Errorf("chances needs a weight for each of the %d sets, but has %d", len(d.Sets), len(d.Chances))
	case len(d.Chances) > 0 && (slices.Min(d.Chances) < 0 || !(floats.Sum(d.Chances) > 0) || math.IsInf(floats.Sum(d.Chances), 1)):
		return errors.New("chances must be finite, not negative, and not all 0")
	case d.At != nil && len(d.At) == 0:
		return errors.New("at names no place")
	}
	return nil
}

// byPopularity draws from the weight that is left, and then steps over the files that have been drawn. That takes time quadratic in the reads.
func (d DataJobs) byPopularity(names []string) func(*rand.Rand) []string {
	// Summed from the rarest up, so that no weight is lost to rounding.
	upTo := make([]float64, len(names)+1)
	for i := range names {
		upTo[i+1] = upTo[i] + math.Pow(float64(len(names)-i), -d.Zipf)
	}
	return func(random *rand.Rand) []string {
		reads, taken := make([]string, d.Reads), make([]int, 0, 16)
		for r := range reads {
			left, from := 0.0, 0
			for _, i := range taken {
				left, from = left+(upTo[i]-upTo[from]), i+1
			}
			at := random.Float64() * (left + (upTo[len(names)] - upTo[from]))
			// The file lies in the first gap between taken ones that reaches that far.
			first, end, next := 0, 0, 0
			for k := 0; k <= len(taken) && (at >= 0 || end == 0); k++ {
				stop := len(names)
				if k < len(taken) {
					stop = taken[k]
				}
				if next < stop {
					first, end, at = next, stop, at-(upTo[stop]-upTo[next])
				}
				next = stop + 1
			}
			i, _ := slices.BinarySearch(upTo[first+1:end], upTo[end]+at)
			place, _ := slices.BinarySearch(taken, first+i)
			reads[r], taken = names[len(names)-1-first-i], slices.Insert(taken, place, first+i)
		}
		return reads
	}
}

func (d DataJobs) bySet(names []string) func(*rand.Rand) []string {
	sets, upTo := make([][]string, len(d.Sets)), slices.Repeat([]float64{1}, len(d.Sets))
	for i, size := range d.Sets {
		sets[i], names = names[:size:size], names[size:]
	}
	copy(upTo, d.Chances)
	floats.CumSum(upTo, upTo)
	return func(random *rand.Rand) []string {
		i, _ := slices.BinarySearch(upTo, (1-random.Float64())*upTo[len(upTo)-1])
		return sets[i]
	}
}

// keepers returns the hosts that can have a master copy.
func (t *Target) keepers() (names []string) {
	for _, h := range t.platform.Hosts() {
		if h.Rental == nil && h.VM == nil {
			names = append(names, h.Name)
		}
	}
	return names
}
