package workloads

import (
	"cmp"
	"fmt"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/units"
)

// WIEN2K generates the workflow of the quantum chemistry package. An iteration is
//
//	LAPW0 → n × LAPW1 → LAPW2_FERMI → n × LAPW2 → SUMPARA → LCORE → MIXER
//
// where each LAPW2 also reads the vectors of its own LAPW1, and MIXER feeds the
// next iteration. The file sizes are our assumption; no source gives any.
//
// An iteration has 2n + 5 tasks. Run times are gamma distributed, with the moments of 71 workflows in OpenDC's test
// trace (AtLarge Research).
type WIEN2K struct {
	N              int         `default:"100" min:"1" max:"1e6" doc:"width of the two parallel sections"`
	Iterations     int         `default:"1" min:"1" max:"1e4" doc:"self-consistent field iterations"`
	PotentialBytes units.Bytes `default:"10MB" doc:"from LAPW0 to every LAPW1"`
	VectorBytes    units.Bytes `default:"100MB" doc:"from each LAPW1 to its LAPW2"`
	EnergyBytes    units.Bytes `default:"1MB" doc:"from each LAPW1 to LAPW2_FERMI, and from that to every LAPW2"`
	DensityBytes   units.Bytes `default:"10MB" doc:"from each LAPW2, and from each later task"`
	ReferenceSpeed units.Speed `default:"1Gf" doc:"the speed at which recorded run times were taken"`
	Stream
}

// A stage's run time is a gamma distribution with this mean and standard
// deviation, in seconds.
type stage struct{ mean, deviation float64 }

// These are the moments of the 71 workflows of shape 1-k-1-k-1 in OpenDC's test
// trace (AtLarge Research). That those are runs of WIEN2k is an inference from
// their shape. Their last level stands for three tasks, which get a third of its
// mean and of its variance each.
var (
	lapw0   = stage{18.85, 19.24}
	lapw1   = stage{119.43, 94.38}
	fermi   = stage{3.06, 6.05}
	lapw2   = stage{49.38, 120.43}
	closing = stage{3.96, 6.29}
)

// Generate draws the workload, for any target. A task's time depends only on the
// key, its job and its name, so a wider workflow keeps the tasks of a narrower one.
func (w WIEN2K) Generate(key sim.Key, _ *Target) (*entities.Workload, error) {
	if w.N < 1 || w.Iterations < 1 || w.N > mostGeneratedTasks || w.Iterations > mostGeneratedTasks/(2*w.N+5) {
		return nil, fmt.Errorf("wien2k needs n and iterations of at least 1, and at most %d tasks in all", mostGeneratedTasks)
	}
	n, iterations := float64(w.N), float64(w.Iterations)
	size := bulk{tasks: iterations * (2*n + 5), edges: iterations*(5*n+3) - 1}
	if err := size.checkJobs(w.Jobs, w.Interval); err != nil {
		return nil, err
	}
	return w.of("wien2k", key, w.draw)
}

func (w WIEN2K) draw(job arrival) (entities.Job, error) {
	g := growingJob{arrival: job, speed: cmp.Or(float64(w.ReferenceSpeed), DefaultReferenceSpeed)}
	sections := w.Iterations * w.N // each has two tasks, three data and five dependencies; an iteration has up to five more of each
	g.tasks, g.data = make([]entities.Task, 0, 2*sections+5*w.Iterations), make([]entities.Datum, 0, 3*sections+5*w.Iterations)
	g.dependencies = make([]entities.Dependency, 0, 5*sections+5*w.Iterations)
	var mixed []*output
	for iteration := range w.Iterations {
		if iteration > 0 {
			g.suffix = "." + strconv.Itoa(iteration+1)
		}
		potential := g.write(g.add("LAPW0", lapw0, mixed...), "potential", w.PotentialBytes)
		vectors, energies, densities := make([]*output, w.N), make([]*output, w.N), make([]*output, w.N)
		for k := range w.N {
			task := g.add("LAPW1_"+strconv.Itoa(k+1), lapw1, potential)
			vectors[k], energies[k] = g.write(task, "vectors", w.VectorBytes), g.write(task, "energies", w.EnergyBytes)
		}
		weights := g.write(g.add("LAPW2_FERMI", fermi, energies...), "weights", w.EnergyBytes)
		for k := range w.N {
			densities[k] = g.write(g.add("LAPW2_"+strconv.Itoa(k+1), lapw2, weights, vectors[k]), "density", w.DensityBytes)
		}
		mixed = densities
		for _, name := range []string{"SUMPARA", "LCORE", "MIXER"} {
			mixed = []*output{g.write(g.add(name, closing, mixed...), "density", w.DensityBytes)}
		}
	}
	return entities.NewJob(job.name, g.tasks, g.data, g.dependencies)
}

type growingJob struct {
	arrival
	speed        float64
	suffix       string
	tasks        []entities.Task
	data         []entities.Datum
	dependencies []entities.Dependency
}

// An output is numbered when it is first read, as in a workflow from a file.
type output struct {
	entities.Datum
	task, number int
}

func (g *growingJob) add(name string, s stage, inputs ...*output) int {
	name += g.suffix
	rate := s.mean / (s.deviation * s.deviation)
	seconds := distuv.Gamma{Alpha: s.mean * rate, Beta: rate, Src: g.key.Named(name).Rand()}.Rand()
	task := len(g.tasks)
	g.tasks = append(g.tasks, entities.Task{Name: name, Work: seconds * g.speed, Submit: g.submit, Cores: 1, Nodes: 1})
	for _, in := range inputs {
		if in.number == entities.NoDatum {
			in.number, g.data = len(g.data), append(g.data, in.Datum)
		}
		g.dependencies = append(g.dependencies, entities.Dependency{Parent: in.task, Child: task, Datum: in.number})
	}
	return task
}

func (g *growingJob) write(task int, file string, bytes units.Bytes) *output {
	return &output{entities.Datum{Name: g.tasks[task].Name + "/" + file, Bytes: float64(bytes)}, task, entities.NoDatum}
}
