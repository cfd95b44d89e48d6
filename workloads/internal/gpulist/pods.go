package gpulist

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads/internal/excerpt"
)

func podColumns() layout { return layout{"name", "cpu_milli", "memory_mib", "num_gpu", "gpu_milli"} }

// IsPods reports whether the text is a pod list of Alibaba's.
func IsPods(text []byte) bool { return podColumns().heads(text) }

// Pods are those of a list that the options keep.
type Pods struct {
	tasks   []entities.Task
	options Options
}

// ReadPods also returns how many rows were of no use.
func ReadPods(file *input.File, options Options, notes *input.Notes) (_ *Pods, skipped int, _ error) {
	times := []string{"creation_time", "scheduled_time", "deletion_time"}
	r, err := newReader(file, notes, podColumns(), podColumns(), append(times, "gpu_spec")...)
	if err != nil {
		return nil, 0, err
	}
	if i := slices.IndexFunc(times, func(column string) bool { return !r.has(column) }); i >= 0 && options.Demand == 0 {
		return nil, 0, r.atHeader().Errorf("the header has no column %s; pods without times can only be packed, with an option such as demand=1.3", times[i])
	} else if options.Demand > 0 && options.Slice != (excerpt.Slice{}) {
		return nil, 0, errors.New("demand draws from the whole list, so it does not go with from, to, skip, count, load or rebase")
	}
	r.isWhole = true
	tasks, err := readRows(r, "pod", func() entities.Task { return r.pod(options) })
	if err != nil {
		return nil, 0, err
	}
	r.renameRepeats(tasks)
	tasks, err = cut(tasks, options.Slice)
	return &Pods{tasks, options}, r.skipped, err
}

func (r *reader) pod(options Options) entities.Task {
	t := entities.Task{Name: r.filled("name"), Cores: max(1, r.count("cpu_milli", 0)), Nodes: 1, Line: r.row.Line}
	t.Terms = &entities.Terms{Memory: r.amount("memory_mib") * mebibyte, Resources: gpus(r.gpusOfPod())}
	if models := strings.FieldsFunc(r.text("gpu_spec"), func(c rune) bool { return c == '|' || c == ' ' }); len(models) > 0 {
		slices.Sort(models)
		t.Terms.Needs = []string{strings.Join(slices.Compact(models), "|")}
	}
	seconds := 1.0
	if options.Demand == 0 {
		t.Submit, seconds = r.timesOfPod()
	}
	t.Work = excerpt.Work(seconds, options.ReferenceSpeed)
	if !options.Millicores {
		if t.Cores%milli != 0 && r.unusable == "" {
			r.notes.Add(t.Line, "cpu_milli rounded up to whole cores, which millicores=true avoids")
		}
		t.Cores = (t.Cores + milli - 1) / milli
	}
	return t
}

func (r *reader) gpusOfPod() float64 {
	devices := r.count("num_gpu", 0)
	if devices == 0 {
		return 0
	}
	each := r.count("gpu_milli", 1)
	if each > milli || each < milli && devices > 1 {
		r.refuse("it asks for neither whole GPUs nor a share of one")
	}
	return float64(devices) * float64(each) / milli
}

func (r *reader) timesOfPod() (created, seconds float64) {
	if r.text("scheduled_time") == "" {
		r.refuse("it was never scheduled")
	}
	if seconds = r.amount("deletion_time") - r.amount("scheduled_time"); seconds < 0 {
		r.refuse("it was deleted before it was scheduled")
	}
	return r.amount("creation_time"), seconds
}

// Listed returns each pod once.
func (p *Pods) Listed() (*entities.Workload, error) { return workloadOf(slices.Clone(p.tasks)) }

// AreDrawn reports whether a run is to have the pods of [Pods.Draw].
func (p *Pods) AreDrawn() bool { return p.options.Demand > 0 }

// InMillicores reports whether the hosts of a run are to be those of [Millicores].
func (p *Pods) InMillicores() bool { return p.options.Millicores }

// Draw returns the pods in random order, and then random ones of them again, up to the one that would take the GPUs
// asked for past the demand (Weng et al., 2023). A greater demand begins with the same pods.
func (p *Pods) Draw(random *rand.Rand, platformGPUs float64) (*entities.Workload, error) {
	const mostPods = 10_000_000
	asks := func(t *entities.Task) float64 { return math.Round(t.Terms.Resources.Of(gpu) * milli) }
	left, listed := math.Round(p.options.Demand*platformGPUs*milli), 0.0
	for i := range p.tasks {
		listed += asks(&p.tasks[i])
	}
	if listed == 0 || platformGPUs == 0 {
		return nil, errors.New("demand is a share of the platform's GPUs, so some host must have the resource gpu, and some pod must ask for it")
	} else if pods := left / listed * float64(len(p.tasks)); pods > mostPods {
		return nil, fmt.Errorf("demand makes about %.3g pods, and the limit is %d", pods, mostPods)
	}
	var drawn []entities.Task
	for order, names := random.Perm(len(p.tasks)), (uniqueNames{}); ; {
		var t entities.Task
		if len(drawn) < len(order) {
			t = p.tasks[order[len(drawn)]]
		} else {
			t = p.tasks[random.IntN(len(p.tasks))]
		}
		if left -= asks(&t); left < 0 {
			break
		}
		t.Name = names.enter(t.Name)
		drawn = append(drawn, t)
	}
	if drawn == nil {
		return nil, errors.New("demand is too small for the first pod that was drawn")
	}
	return workloadOf(drawn)
}

// Millicores gives hosts a thousand cores for each that they have. They share them by time, where cores have no numbers.
func Millicores(hosts []entities.Host) {
	for i := range hosts {
		h := &hosts[i]
		h.Cores, h.Sharing = h.Cores*milli, entities.TimeShared
		if h.Price != nil {
			h.Price = new(*h.Price / milli)
		}
	}
}
