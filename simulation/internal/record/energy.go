package record

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/pool"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/traces"
)

// energySums tell how much of the platform the totals of energy cover.
type energySums struct {
	metered, priced, rated int      // devices with power, and of those with a price, and with a carbon intensity
	unmetered              []string // hosts that have worked
	pricesEnd, ratesEnd    bool     // such a series has ended before the run
}

// A bill is the energy figures of one device, nil where they do not apply.
type bill struct{ energy, working, idle, cost, carbon *float64 }

func (s *energySums) ofHost(m *traces.Metrics, h *entities.Host, usage events.HostUsage) bill {
	if usage.Used && h.VM == nil && h.Power == nil {
		s.unmetered = pool.Append(s.unmetered, h.Name)
	}
	return s.bill(m, usage.Usage, h.Power, h.Tariff, &m.EnergyCompute)
}

// bill adds a device's usage to the run's. Its working energy goes to the given part.
func (s *energySums) bill(m *traces.Metrics, usage events.Usage, curve *power.Curve, tariff power.Tariff, part **float64) (b bill) {
	if curve == nil {
		return b
	}
	used := usage.Energy
	b = bill{energy: new(used.Total), working: new(used.Working), idle: new(max(0, used.Total-used.Working))}
	s.metered++
	addTo(&m.EnergyCompute, 0)
	addTo(&m.EnergyData, 0)
	addTo(&m.EnergyTransfers, 0)
	addTo(&m.Energy, *b.energy)
	addTo(part, *b.working)
	addTo(&m.EnergyIdle, *b.idle)
	if tariff.Price != nil {
		s.priced++
		s.pricesEnd = s.pricesEnd || usage.Until > tariff.Price.End()
		b.cost = new(usage.Money / power.JoulesPerKWh)
		addTo(&m.EnergyCost, *b.cost)
	}
	if tariff.Carbon != nil {
		s.rated++
		s.ratesEnd = s.ratesEnd || usage.Until > tariff.Carbon.End()
		b.carbon = new(usage.Carbon / power.JoulesPerKWh)
		addTo(&m.Carbon, *b.carbon)
	}
	return b
}

func (s *energySums) warn(w *warnings) {
	if s.metered > 0 && len(s.unmetered) > 0 {
		w.add(traces.WarningEnergy, "energy leaves out %s that worked but had no power: %s", text.Count(len(s.unmetered), "host"), someOf(s.unmetered))
	}
	for _, part := range [...]struct {
		column, key string
		devices     int
		ends        bool
	}{{"energy_cost", "electricity_price", s.priced, s.pricesEnd}, {"carbon", "carbon_intensity", s.rated, s.ratesEnd}} {
		if part.ends {
			w.add(traces.WarningInput, "the run goes on after the dates of %s end, and %s takes the last figure for that time", part.key, part.column)
		}
		if part.devices > 0 && part.devices < s.metered {
			w.add(traces.WarningEnergy, "%s covers only the %d of %d devices with power that have %s", part.column, part.devices, s.metered, part.key)
		}
	}
}
