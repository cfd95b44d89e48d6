package keys

import (
	"cmp"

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

// applyGovernor gives a host that has no governor the one that the keys name.
func (k *HostDefaults) applyGovernor(s *power.Scaling) {
	if s.Governor != power.DefaultGovernor {
		return
	}
	switch k.Governor {
	case "ondemand":
		o := cmp.Or(k.Ondemand, &Ondemand{Period: 0.01, Threshold: 0.8})
		s.Governor, s.Period = power.Sampling, float64(o.Period)
		s.Policy = power.Ondemand{Threshold: o.Threshold, StepDown: o.Down == "step"}
	case "conservative":
		c := cmp.Or(k.Conservative, &Conservative{Period: 0.01, UpThreshold: 0.8, DownThreshold: 0.2, Step: 0.05})
		s.Governor, s.Period = power.Sampling, float64(c.Period)
		s.Policy = power.Conservative{UpThreshold: c.UpThreshold, DownThreshold: c.DownThreshold, Step: c.Step}
	default:
		s.Governor = power.Governor(choice(k.Governor, "performance", "powersave", "userspace"))
	}
}
