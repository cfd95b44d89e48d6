package engine

import (
	"math"

	"github.com/gridloom/gridloom/internal/ledger"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/traces"
)

// A bill is the energy figures of one device, nil where they do not apply.
type bill struct{ energy, working, idle, cost, carbon *float64 }

// bill adds a device's usage to the run's. Its working energy goes to the given part.
func (r *recorder) bill(usage ledger.Usage, curve *power.Curve, tariff power.Tariff, part **float64) (b bill) {
	if curve == nil {
		return b
	}
	m, used := &r.metrics, usage.Energy
	b = bill{energy: new(used.Total), working: new(used.Working), idle: new(max(0, used.Total-used.Working))}
	r.metered++
	addTo(&m.EnergyCompute, 0)
	addTo(&m.EnergyData, 0)
	addTo(&m.Energy, *b.energy)
	addTo(part, *b.working)
	addTo(&m.EnergyIdle, *b.idle)
	if tariff.Price != nil {
		r.priced++
		b.cost = new(usage.Money / power.JoulesPerKWh)
		addTo(&m.EnergyCost, *b.cost)
	}
	if tariff.Carbon != nil {
		r.rated++
		b.carbon = new(usage.Carbon / power.JoulesPerKWh)
		addTo(&m.Carbon, *b.carbon)
	}
	return b
}

func (r *recorder) closeHosts() {
	m, busyTime, cores := &r.metrics, 0.0, 0
	for i := range r.board.Hosts {
		host := &r.board.Hosts[i]
		r.switches.endLease(i, traces.StayDone)
		usage, used := r.machines.Close(i)
		if host.VM == nil { // or it would count twice
			if busyTime, cores = busyTime+usage.BusyTime, cores+host.Cores; used {
				m.HostsUsed++
			}
		}
		if used && host.VM == nil && host.Power == nil {
			r.unmetered = append(r.unmetered, host.Name)
		}
		if host.CarriesVMs {
			r.cloud.onTime, r.cloud.unmet = r.cloud.onTime+usage.OnTime, r.cloud.unmet+r.machines.UnmetTime(i)
		}
		var cost *float64
		if host.Rental != nil {
			addTo(&cost, r.cloud.rents[i])
			addTo(&m.RentalCost, r.cloud.rents[i])
		}
		if host.Price != nil {
			addTo(&cost, usage.BusyTime**host.Price/3600)
		}
		if host.TransferPrice != nil {
			addTo(&cost, r.carrier.charges[i])
		}
		if cost != nil {
			addTo(&m.Cost, *cost)
		}
		if b := r.bill(usage, host.Power, host.Tariff, &m.EnergyCompute); r.rows != nil {
			r.rows.host(host, usage.BusyTime, cost, b)
		}
	}
	m.Utilization = ratio(busyTime, float64(cores)*m.Makespan)
}

func (r *recorder) closeStores() {
	m, busyTime := &r.metrics, 0.0
	for i, store := range r.board.Platform.Stores() {
		usage := r.ledger.Close(r.board.Endpoint(i), r.carrier.reading(i))
		busyTime += usage.BusyTime
		if b := r.bill(usage, store.Power, store.Tariff, &m.EnergyData); r.rows != nil {
			r.rows.store(i, usage.BusyTime, b)
		}
	}
	m.StoreUtilization = ratio(busyTime, float64(len(r.board.Stores))*m.Makespan)
}

func addTo(sum **float64, x float64) {
	if *sum == nil {
		*sum = new(float64)
	}
	**sum += x
}

// ratio returns a/b, or nil if that is no finite number.
func ratio(a, b float64) *float64 {
	if q := a / b; q <= math.MaxFloat64 {
		return &q
	}
	return nil
}
