package keys

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/units"
)

// A VM is one virtual machine, or several alike.
type VM struct {
	At          input.Position
	Name        string       `required:"true"`
	Count       int          `min:"1" max:"1e7" doc:"makes name1, name2, …"`
	Cores       int          `default:"1" min:"1"`
	Speed       *units.Speed `inf:"ok" doc:"the most of each core; whatever its host has if not given"`
	Memory      units.Bytes
	Resources   *config.Node `doc:"whole units that it takes from its host and has for its tasks, as in {gpu: 1}"`
	Submit      units.Seconds
	Boot        units.Seconds
	Lifetime    *units.Seconds `inf:"ok" doc:"up to the last time of its demand if not given, or without one to the end of the run"`
	IdleTimeout *units.Seconds `inf:"ok" doc:"it ends once it has run a task, and then had none for so long"`
	Demand      *config.Node   `doc:"the share of its speed that it wants: a figure, figures by time, or a CSV file; without it, it runs tasks"`
	DirtyRate   rate
	Host        string `doc:"on which it first runs"`
	Site        string
	Needs       []string
	Tags        []string
	Sharing     string `choices:"space,time" doc:"how it shares its cores among tasks; space if not given"`
}

// VMs gathers listed VMs.
type VMs struct {
	List  []entities.VM
	Files *Files

	curves map[string]*curveFile // by the name of the file; nil for one with a single curve
}

// Add adds one entry's VMs.
func (l *VMs) Add(v *VM) (err error) {
	vm := entities.VM{
		Cores: v.Cores, Memory: float64(v.Memory), Submit: float64(v.Submit), Boot: float64(v.Boot), Host: v.Host, Site: v.Site,
		DirtyRate: float64(v.DirtyRate), Needs: v.Needs, Tags: v.Tags,
		Sharing: entities.Sharing(choice(v.Sharing, "space", "time")), Line: v.At.Line,
	}
	if v.IdleTimeout != nil && !math.IsInf(float64(*v.IdleTimeout), 1) {
		vm.IdleTimeout = new(float64(*v.IdleTimeout))
	}
	if vm.Resources, err = resourcesIn(v.Resources); err != nil {
		return err
	}
	if vm.Speed, err = limit("speed", v.Speed, v.At); err != nil {
		return err
	}
	if vm.Lifetime, err = limit("lifetime", v.Lifetime, v.At); err != nil {
		return err
	} else if len(l.List)+v.Count > entities.MaxHosts {
		return v.At.Errorf("the list has more than %d VMs", entities.MaxHosts)
	}
	curves, err := l.curvesIn(v.Demand)
	if err != nil {
		return err
	}
	for i := range max(1, v.Count) {
		vm.Name = numbered(v.Name, i, v.Count)
		if i == 0 || curves != nil { // otherwise it is as the first
			if err := l.complete(&vm, v, curves); err != nil {
				return err
			}
		}
		l.List = append(l.List, vm)
	}
	return nil
}

// WarnOfUnread names the columns of curve files that no VM has read. It comes after the last Add.
func (l *VMs) WarnOfUnread() {
	for _, name := range slices.Sorted(maps.Keys(l.curves)) {
		if f := l.curves[name]; f != nil {
			l.Files.leftOut(f.path, f.header, f.isRead)
		}
	}
}

// curvesIn returns the curves of the file that a demand names, if it has several.
func (l *VMs) curvesIn(demand *config.Node) (curves *curveFile, err error) {
	if demand == nil || l.Files == nil || !namesFile(demand) {
		return nil, nil //nolint:nilnil // it names no file
	}
	curves, known := l.curves[demand.Text]
	if known {
		return curves, nil
	} else if l.curves == nil {
		l.curves = map[string]*curveFile{}
	}
	file, err := l.Files.Open(demand)
	if err == nil {
		l.curves[demand.Text], err = readCurves(file)
	}
	return l.curves[demand.Text], err
}

// complete gives a VM its demand, and checks it.
func (l *VMs) complete(vm *entities.VM, v *VM, curves *curveFile) error {
	demand := v.Demand
	if curves != nil {
		if demand = curves.take(vm.Name); demand == nil {
			return v.Demand.At.Errorf("%s has curves for several VMs, but none for %q", v.Demand.Text, vm.Name)
		}
	}
	if demand != nil {
		samples, err := readSamples("demand", demand, l.Files)
		if err != nil {
			return err
		} else if samples.period > 0 {
			return demand.At.Errorf("demand cannot repeat with every")
		}
		vm.Demand = (&entities.Demand{Times: samples.times, Shares: samples.values})
		if v.Lifetime == nil && len(samples.times) > 0 {
			vm.Lifetime = samples.times[len(samples.times)-1]
		}
	}
	return v.At.Locate(vm.Check())
}

// A rate is a bandwidth that may be 0.
type rate units.Bandwidth

// Parse reads a rate.
func (r *rate) Parse(text string) error {
	if number, err := strconv.ParseFloat(strings.TrimRight(text, "kKMGTiBbpst/ "), 64); err == nil && number == 0 {
		*r = 0
		return nil
	}
	return (*units.Bandwidth)(r).Parse(text)
}

// Hosting is the keys of a platform that say how its hosts carry VMs.
type Hosting struct {
	OvercommitMemory  bool          `doc:"hosts may be given more VMs than they have memory for"`
	MigrationOverhead float64       `default:"0.1" min:"0" max:"1" doc:"the share of its speed that a VM loses while it migrates"`
	MigrationDowntime units.Seconds `default:"300ms" doc:"a VM with a dirty_rate stops for the last round once that would take no longer"`
	MigrationRounds   int           `default:"30" min:"1" max:"1000" doc:"or after so many"`
}

// Rules returns the keys as the platform has them.
func (h Hosting) Rules() entities.Hosting {
	return entities.Hosting{OvercommitMemory: h.OvercommitMemory, MigrationOverhead: h.MigrationOverhead, MigrationDowntime: float64(h.MigrationDowntime), MigrationRounds: h.MigrationRounds}
}
