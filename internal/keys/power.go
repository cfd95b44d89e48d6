package keys

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/units"
)

// Draw is a device's watts over its load.
type Draw struct {
	Idle  *units.Watts
	Busy  *units.Watts
	Watts []units.Watts `doc:"in place of idle and busy: at evenly spaced loads from 0 to 100%, as in a SPECpower table"`
}

// Power is a host's draw, and how that of its slower P-states follows from it.
type Power struct {
	At input.Position
	Draw
	Alpha  float64     `min:"1" max:"4" doc:"P-states without watts draw in proportion to speed to this power; without it, to volts² × speed"`
	Static units.Watts `doc:"the part of the draw that is the same in all those P-states"`
}

// A PState is one frequency of a host.
type PState struct {
	At    input.Position
	Speed units.Speed `required:"true" doc:"of each core"`
	Volts float64     `min:"0.01"`
	Draw
}

// A Rest is a state in which a host does no work.
type Rest struct {
	Watts       units.Watts
	EnterTime   units.Seconds
	EnterEnergy *units.Joules `doc:"that of idling for enter_time if not given"`
	LeaveTime   units.Seconds
	LeaveEnergy *units.Joules  `doc:"that of idling for leave_time if not given"`
	After       *units.Seconds `inf:"ok" doc:"a host enters the state by itself once it has had no task for this long"`
	Initially   bool           `doc:"the host begins in the state"`
}

func (d Draw) given() bool { return d.Idle != nil || d.Busy != nil || d.Watts != nil }

func (d Draw) curve(at input.Position) (*power.Curve, error) {
	switch {
	case d.Watts != nil && (d.Idle != nil || d.Busy != nil):
		return nil, at.Errorf("give watts, or idle and busy, not both")
	case len(d.Watts) >= 2:
		watts := make([]float64, len(d.Watts))
		for i, w := range d.Watts {
			watts[i] = float64(w)
		}
		return power.Table(watts...), nil
	case d.Watts != nil:
		return nil, at.Errorf("watts needs at least two figures, for no load and for full load")
	case d.Idle == nil:
		return nil, at.Errorf("idle is missing")
	case d.Busy == nil:
		return nil, at.Errorf("busy is missing")
	}
	return power.Linear(float64(*d.Idle), float64(*d.Busy)), nil
}

func (h *Host) pstates() (states []power.PState, err error) {
	switch {
	case h.PStates == nil:
		return nil, nil
	case len(h.PStates) == 0:
		return nil, errors.New("pstates lists no state")
	case h.CPU != "":
		return nil, errors.New("give pstates or cpu, not both")
	case h.Speed != 0 && h.Speed != h.PStates[0].Speed:
		return nil, errors.New("speed differs from that of the first P-state; leave it out")
	case h.Power != nil && h.PStates[0].given():
		return nil, errors.New("give power, or watts in the P-states, not both")
	case h.PowerModel != nil && h.PStates[0].given():
		return nil, errors.New("give power_model, or watts in the P-states, not both")
	}
	states = make([]power.PState, len(h.PStates))
	for i, s := range h.PStates {
		states[i] = (power.PState{Speed: float64(s.Speed), Volts: s.Volts})
		if s.given() {
			if states[i].Power, err = s.curve(s.At); err != nil {
				return nil, err
			}
		}
	}
	return states, power.CheckPStates(states)
}

const defaultSpeed = 1e9

// applyProcessor settles a host's cores, speed, P-states and power.
func (d *Defaults) applyProcessor(h *entities.Host) (err error) {
	k, hasWatts := &d.keys, h.Power != nil || h.PStates != nil && h.PStates[0].Power != nil
	if h.Power == nil && k.Power != nil {
		if h.Power, err = k.Power.curve(k.Power.At); err != nil {
			return err
		}
	}
	if h.PStates == nil && k.CPU != "" {
		fitPreset(h, k.CPU)
	}
	h.Cores, h.Speed = cmp.Or(h.Cores, 1), cmp.Or(h.Speed, defaultSpeed)
	if d.model != nil && !hasWatts {
		return applyPowerModel(d.model, h)
	} else if h.PStates == nil {
		return nil
	}
	if h.PStates[0].Power == nil && h.Power != nil {
		if h.PStates, err = derive(h.PStates, h.Power, cmp.Or(k.Power, new(Power)), k.CPU); err != nil {
			return err
		}
	}
	h.Speed, h.Power = h.PStates[0].Speed, h.PStates[0].Power
	return nil
}

// fitPreset scales a known processor to the cores and speed that the host may have. If
// it has power too, the states are left without.
func fitPreset(h *entities.Host, name string) {
	preset := findPreset(name)
	h.Cores, h.PStates = cmp.Or(h.Cores, preset.Cores), preset.States
	fastest := preset.States[0].Speed
	for i := range h.PStates {
		s := &h.PStates[i]
		if h.Speed != 0 {
			s.Speed = h.Speed * (s.Speed / fastest)
		}
		s.Power = s.Power.Scaled(0, float64(h.Cores))
		if h.Power != nil {
			s.Power = nil
		}
	}
}

func findPreset(name string) preset {
	all := presets()
	return all[slices.IndexFunc(all, func(p preset) bool { return p.Name == name })]
}

func derive(states []power.PState, fastest *power.Curve, keys *Power, preset string) ([]power.PState, error) {
	var law powerLaw
	switch {
	case float64(keys.Static) > fastest.Idle:
		return nil, fmt.Errorf("static is %v, which is more than idle", keys.Static)
	case keys.Alpha != 0:
		law = byFrequency(keys.Alpha)
	case len(states) == 1:
		law = byFrequency(1)
	case !slices.ContainsFunc(states, func(s power.PState) bool { return s.Volts == 0 }):
		law = byVoltage
	case preset != "":
		return nil, fmt.Errorf("cpu %s has no volts, so power needs alpha to give the watts of its slower P-states", preset)
	default:
		return nil, errors.New("the P-states have no watts; give them idle and busy, or volts, or give power an alpha")
	}
	return withPower(states, fastest, float64(keys.Static), law), nil
}

func (r *Rest) resolve(on *power.Curve) *power.Rest {
	if r == nil {
		return nil
	}
	transition := func(time units.Seconds, energy *units.Joules) power.Transition {
		return power.Transition{Seconds: float64(time), Joules: float64(*cmp.Or(energy, new(units.Joules(on.Idle*float64(time)))))}
	}
	rest := &power.Rest{Watts: float64(r.Watts), Initially: r.Initially, Enter: transition(r.EnterTime, r.EnterEnergy), Leave: transition(r.LeaveTime, r.LeaveEnergy)}
	if r.After != nil && !math.IsInf(float64(*r.After), 1) {
		rest.After = new(float64(*r.After))
	}
	return rest
}
