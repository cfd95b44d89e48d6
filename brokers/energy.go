package brokers

import (
	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/power"
)

// NumPStates returns how many P-states the host has: at least 1.
func (h Host) NumPStates() int { return h.h.NumPStates() }

// PState describes one of the host's P-states; 0 is the fastest. Its Power, which must not
// be changed, is that of the whole host, or nil.
func (h Host) PState(state int) power.PState { return h.h.PState(state) }

// RestingPState returns the P-state of the host's cores where no task asks for another.
// Estimates assume it. Under ondemand and conservative it is taken to be the fastest.
func (h Host) RestingPState() int { return h.h.RestingPState() }

// RestingSpeed returns the flop per second of each core in the [Host.RestingPState].
func (h Host) RestingSpeed() float64 { return h.PState(h.RestingPState()).Speed }

// Scalable reports whether a broker's P-states have any effect on the host: it has
// several, and the scenario names no governor but userspace.
func (h Host) Scalable() bool { return h.h.Scalable() }

// SharedFrequency reports whether tasks on the host can change each other's P-state. All
// then run in the fastest that any asks for, and a switch holds all up.
func (h Host) SharedFrequency() bool { return h.Cores() > 1 && h.h.OneFrequency() }

// SwitchLatency returns how long a change of P-state keeps its cores from working.
// Estimates leave that out.
func (h Host) SwitchLatency() float64 { return h.h.Scaling.Latency }

// Power returns the watts of the whole host in its resting P-state, when idle and at full
// load; 0 if it has no figures.
func (h Host) Power() (idle, busy float64) { return idleAndBusy(h.PState(h.h.RestingPState()).Power) }

func idleAndBusy(curve *power.Curve) (idle, busy float64) {
	if curve == nil {
		return 0, 0
	}
	return curve.Idle, curve.Busy()
}

// Tariff returns a forecast of what the host's electricity costs over time. It has the error that the scenario's
// noise gives it, for the past and the present too. A VM has none; ask its [Host.Carrier].
func (h Host) Tariff() power.Tariff { return h.run.Platform().Foreseen().Hosts()[h.Index()].Tariff }

// Carrier returns the host that draws the power for this host's tasks. For a placed VM it is the host that carries the VM, and
// for any other host it is the host itself.
func (h Host) Carrier() Host { return hostOf(h.run, h.run.Node(h.Index())) }

// Expires reports whether the host is a VM with a lifetime or an idle timeout, which may be gone if work is kept from it.
func (h Host) Expires() bool {
	return h.h.VM != nil && (h.h.VM.Lifetime > 0 || h.h.VM.IdleTimeout != nil)
}

// Mode returns whether the host is on. A switch shows from the next call of Decide.
func (h Host) Mode() power.Mode { return h.h.Mode() }

// Rest returns the figures of [power.Off] or [power.Asleep], if the host has that state.
func (h Host) Rest(mode power.Mode) (rest power.Rest, has bool) {
	if r := h.h.Rest(mode); r != nil {
		return *r, true
	}
	return rest, false
}

// OnAt returns when the host would be on, if it were given a task now. Estimates of when
// cores are free count that. When one that is down will be repaired is not known.
func (h Host) OnAt() float64 { return h.h.OnAt(h.run.Now()) }

// SetPState sets the resting P-state of all of a host's cores, at once. Work under way goes
// on at the new speed. It has no effect unless the host is [Host.Scalable].
func (v *View) SetPState(host Host, state int) {
	if accepts(v, host) {
		v.decide(&decisions.Decision{Kind: decisions.Scale, Host: host.Index(), PState: state})
	}
}

// Switch has a host go to [power.On], [power.Off] or [power.Asleep], once any transition
// under way is over. Only a host without tasks can rest, and it wakes when it is given one.
func (v *View) Switch(host Host, mode power.Mode) {
	if accepts(v, host) {
		v.decide(&decisions.Decision{Kind: decisions.Switch, Host: host.Index(), Mode: mode})
	}
}
