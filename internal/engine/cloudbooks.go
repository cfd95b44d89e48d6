package engine

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/compute"
	"github.com/gridloom/gridloom/traces"
)

// cloudBooks keeps the figures of VMs, of rented hosts, and of hosts that are switched.
type cloudBooks struct {
	*world
	served        compute.Served
	migrations    int64
	shutdowns     []float64 // their times
	rents         map[int]float64
	splits        map[int]*rentSplit // of the hosts that are leased
	waited        loss
	reasons       []string // for which VMs were rejected, in order of first use
	refused       map[string]loss
	onTime, unmet float64 // of the hosts that carry VMs
}

func (c *cloudBooks) init(w *world) {
	c.world, c.rents, c.splits, c.refused = w, map[int]float64{}, map[int]*rentSplit{}, map[string]loss{}
}

func (c *cloudBooks) write(row traces.VM) {
	if rows := c.recorder.rows; rows != nil {
		row.RunID = rows.runID
		rows.check(rows.sink.VM(row))
	}
}

// placed notes that a pending VM has been given a host.
func (c *cloudBooks) placed(m *vm) {
	if !m.Ran && c.kernel.Now() > m.Spec.Submit {
		c.waited.add(m.Spec.Name)
	}
}

func (c *cloudBooks) rejected(m *vm, reason string) {
	if c.refused[reason].count == 0 {
		c.reasons = append(c.reasons, reason)
	}
	lost := c.refused[reason]
	lost.add(m.Spec.Name)
	c.refused[reason] = lost
	c.write(traces.VM{VM: m.Spec.Name, Submit: m.Spec.Submit, Status: traces.StayRejected})
}

func (c *cloudBooks) stay(m *vm, end string) {
	got, now := m.tenant.Served, c.kernel.Now()
	c.served = compute.Served{Demanded: c.served.Demanded + got.Demanded, Served: c.served.Served + got.Served, Lost: c.served.Lost + got.Lost}
	if m.Spec.Lifetime > 0 {
		c.ledger.Reach(now)
	}
	if c.recorder.rows == nil {
		return
	}
	row := traces.VM{
		VM: m.Spec.Name, Host: new(c.board.Hosts[m.Host].Name), Submit: m.Spec.Submit, Status: end,
		WorkDemanded: new(got.Demanded), WorkServed: new(got.Served), WorkLost: new(got.Lost),
	}
	since := m.Since
	c.ledger.WhenReached(now, func(finish float64) {
		if row.Start, row.Finish = new(since), new(finish); finish < now {
			row.Status = traces.StayDone
		}
		if finish >= since {
			c.write(row)
		}
	})
}

// lease bills the time for which a host was rented.
func (c *cloudBooks) lease(host int, since float64, status string) {
	h, split, now := &c.board.Hosts[host], c.splits[host], c.kernel.Now()
	delete(c.splits, host)
	c.ledger.WhenReached(now, func(finish float64) {
		if finish < now {
			status = traces.StayDone
		}
		if finish >= since {
			cost := h.Rental.Cost(finish - since)
			split.close(finish, cost)
			c.rents[host] += cost
			c.write(traces.VM{VM: h.Name, Submit: since, Start: new(since), Finish: new(finish), Status: status, Cost: new(cost)})
		}
	})
}

func (c *cloudBooks) close(m *traces.Metrics) {
	if slices.ContainsFunc(c.board.Platform.Hosts(), func(h entities.Host) bool { return h.Rental == nil && (h.Off != nil || h.Sleep != nil) }) {
		before, _ := slices.BinarySearch(c.shutdowns, c.ledger.Horizon())
		m.Shutdowns = new(int64(before))
	}
	if len(c.vms.all) == 0 {
		return
	}
	m.VMs, m.VMsRejected, m.Migrations = new(int64(len(c.vms.all))), new(int64), new(c.migrations)
	for _, lost := range c.refused {
		*m.VMsRejected += int64(lost.count)
	}
	m.SLATAH, m.PDM, m.DemandServed = ratio(c.unmet, c.onTime), ratio(c.served.Lost, c.served.Demanded), ratio(c.served.Served, c.served.Demanded)
}

func (c *cloudBooks) warnings() (warnings []traces.Warning) {
	say := func(lost loss, what string) {
		warnings = append(warnings, warningf(traces.WarningVMs, "%d of %d VMs %s; the first is %q", lost.count, len(c.vms.all), what, lost.first))
	}
	if c.waited.count > 0 {
		say(c.waited, "had to wait for a host")
	}
	for _, reason := range c.reasons {
		say(c.refused[reason], "rejected, "+reason)
	}
	return warnings
}
