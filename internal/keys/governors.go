package keys

import (
	"sync"

	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/units"
)

// Ondemand is that governor's settings.
type Ondemand struct {
	Period    units.Seconds `default:"10ms" min:"1e-9" doc:"between samples"`
	Threshold float64       `default:"0.8" min:"0.001" max:"0.999" doc:"the load above which it takes the fastest state"`
	Down      string        `default:"proportional" choices:"proportional,step" doc:"at other loads it takes the state for the load, as Linux does, or steps down one"`
}

// Conservative is that governor's settings.
type Conservative struct {
	Period        units.Seconds `default:"10ms" min:"1e-9" doc:"between samples"`
	UpThreshold   float64       `default:"0.8" min:"0.001" max:"0.999" doc:"the load above which it raises its target speed"`
	DownThreshold float64       `default:"0.2" min:"0.001" max:"0.999" doc:"the load below which it lowers its target speed"`
	Step          float64       `default:"0.05" min:"0.01" max:"1" doc:"by how much, as a share of the fastest speed"`
}

func (o Ondemand) scaling(struct{}) (power.Scaling, error) {
	return power.Scaling{Governor: power.Sampling, Period: float64(o.Period), Policy: power.Ondemand{Threshold: o.Threshold, StepDown: o.Down == "step"}}, nil
}

func (c Conservative) scaling(struct{}) (power.Scaling, error) {
	policy := power.Conservative{UpThreshold: c.UpThreshold, DownThreshold: c.DownThreshold, Step: c.Step}
	return power.Scaling{Governor: power.Sampling, Period: float64(c.Period), Policy: policy}, nil
}

// Governors returns the built-in ones.
func Governors() []definition.Definition {
	plain := func(governor power.Governor, doc string) definition.Definition {
		return definition.New(definition.Governor, governor.String(), doc, func(_, _ struct{}) (power.Scaling, error) {
			return power.Scaling{Governor: governor}, nil
		})
	}
	return []definition.Definition{
		plain(power.Performance, "Always the fastest P-state."),
		plain(power.Powersave, "Always the slowest P-state."),
		plain(power.Userspace, "The P-state that the broker asks for."),
		definition.New(definition.Governor, "ondemand", "Linux's: the fastest state above a threshold, and otherwise one that suits the load.", Ondemand.scaling),
		definition.New(definition.Governor, "conservative", "Linux's: moves a target speed up or down by a step.", Conservative.scaling),
	}
}

var builtInGovernors = sync.OnceValue(func() (entries []definition.Entry) {
	for _, d := range Governors() {
		entry, _ := definition.NewEntry(d, false) // every catalog checks them
		entries = append(entries, entry)
	}
	return entries
})

// applyGovernor gives a host that has no governor the one that the keys name.
func (d *Defaults) applyGovernor(s *power.Scaling) error {
	g := d.governor
	if g == nil || s.Governor != power.DefaultGovernor {
		return nil
	}
	params := g.params
	if settings := d.keys.settingsOf(g.Entry); settings != nil && g.hasParams {
		return g.at.Errorf("governor %s has parameters both here and under the key %[1]s; give them in one place", g.Name)
	} else if settings != nil {
		params = settings
	}
	built, err := definition.Build[power.Scaling](g.Entry, params, struct{}{})
	if err == nil && g.Own {
		err = checkScaling(built)
	}
	s.Governor, s.Policy, s.Period, s.Name = built.Governor, built.Policy, built.Period, g.Name
	return g.blame(err)
}

func checkScaling(s power.Scaling) (err error) {
	defer definition.Recover("its Check", &err)
	return s.Check()
}

// settingsOf returns a built-in governor's settings, which lie under the key of its name; or nil.
func (k *HostDefaults) settingsOf(governor definition.Entry) any {
	switch {
	case governor.Own:
	case governor.Name == "ondemand" && k.Ondemand != nil:
		return k.Ondemand
	case governor.Name == "conservative" && k.Conservative != nil:
		return k.Conservative
	}
	return nil
}
