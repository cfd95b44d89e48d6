package compute

import "github.com/gridloom/gridloom/power"

// Poll has one more rank poll on a host, or with -1 one fewer. While any does, the cores that
// have no work spin. They give way to work at once, so only the draw and the governor notice.
// A host that rests or has failed draws what it otherwise would, though its governor still finds it busy.
func (m *Machines) Poll(host, sign int) {
	h := &m.hosts[host]
	m.read(h)
	h.pollers += int32(sign) //nolint:gosec // it is 1 or -1
	if h.cpu == nil || !h.cpu.sampled {
		return
	}
	if h.cpu.divisible {
		m.divide(h)
	}
	for i := range h.cpu.domains {
		m.reconsider(&h.cpu.domains[i])
	}
}

// pollingDraw has every core draw its share of its state's busy watts. Only the busy cores work.
func (h *host) pollingDraw(busy float64) (draw power.Draw) {
	add := func(curve *power.Curve, cores, busy float64) {
		draw.Total += float64(curve.Busy() * (cores / float64(h.Cores)))
		draw.Working += float64(curve.Busy() * (busy / float64(h.Cores)))
	}
	if h.cpu == nil || len(h.cpu.domains) == 1 {
		add(h.curve(), float64(h.Cores), busy)
		return draw
	}
	for state, in := range h.cpu.census {
		add(h.PStates[state].Power, float64(in.cores), float64(in.busy))
	}
	return draw
}
