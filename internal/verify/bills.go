package verify

import (
	"cmp"
	"math"

	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/traces"
)

// A bill is the integral of some devices' power rows. A figure that applies to none is nil.
type bill struct {
	energy, compute, data, idle *float64
	cost, carbon                charge
}

// A charge is what a tariff makes of energy. As a price may be negative, the doubt
// about it does not follow from its size.
type charge struct {
	amount *float64
	slack  float64
}

func (b *bill) add(other bill) {
	b.energy, b.compute, b.data, b.idle = plus(b.energy, other.energy), plus(b.compute, other.compute), plus(b.data, other.data), plus(b.idle, other.idle)
	b.cost = charge{plus(b.cost.amount, other.cost.amount), b.cost.slack + other.cost.slack}
	b.carbon = charge{plus(b.carbon.amount, other.carbon.amount), b.carbon.slack + other.carbon.slack}
}

func (a *audit) billOf(d *device) bill {
	var total, working float64
	for _, span := range d.spans {
		total, working = total+span.Watts*(span.Finish-span.Start), working+span.WorkingWatts*(span.Finish-span.Start)
	}
	b := bill{&total, &working, new(0.0), new(total - working), a.chargeOf(d, d.tariff.Price), a.chargeOf(d, d.tariff.Carbon)}
	if d.isStore {
		b.compute, b.data = b.data, b.compute
	}
	return b
}

func (a *audit) chargeOf(d *device, tariff *power.Series) charge {
	if tariff == nil {
		return charge{}
	}
	const joulesPerKWh = 1000 * 3600
	r := a.rateOf(tariff)
	c := charge{amount: new(0.0)}
	for _, span := range d.spans {
		*c.amount += span.Watts * r.area(span.Start, span.Finish) / joulesPerKWh
		c.slack += span.Watts * r.greatest * (relativeSlack*(span.Finish-span.Start) + clockSlack(span.Finish, 0)) / joulesPerKWh
	}
	return c
}

// A rate is a tariff over the run.
type rate struct {
	area     func(from, to float64) float64
	greatest float64 // of its figures, in size
}

func (a *audit) rateOf(tariff *power.Series) rate {
	if r, known := a.rates[tariff]; known {
		return r
	}
	least, most := tariff.Range()
	r, steps := rate{tariff.Integral, max(math.Abs(least), most)}, profile{{}}
	time := a.begin
	for taken := 0; time <= a.end && taken < spareSteps; taken++ {
		steps, time = steps.set(time, tariff.At(time)), tariff.Next(time)
	}
	if time > a.end { // or else it repeats too often to be laid out
		r.area = steps.area
	}
	a.rates[tariff] = r
	return r
}

// checkBill compares a row's figures with a bill.
func (a *audit) checkBill(whose string, got, want bill) {
	slack := relativeSlack * *cmp.Or(want.energy, new(0.0)) // a part may be the difference of two large figures
	for _, c := range []struct {
		rule      Rule
		column    string
		got, want *float64
		slack     float64
	}{
		{Energy, "energy", got.energy, want.energy, 0},
		{Energy, "energy_compute", got.compute, want.compute, slack},
		{Energy, "energy_data", got.data, want.data, slack},
		{Energy, "energy_idle", got.idle, want.idle, slack},
		{Tariffs, "energy_cost", got.cost.amount, want.cost.amount, want.cost.slack},
		{Tariffs, "carbon", got.carbon.amount, want.carbon.amount, want.carbon.slack},
	} {
		if differsOrNull(c.got, c.want, c.slack) {
			a.report(c.rule, "%s has %s %s, but the power table makes it %s", whose, c.column, figure(c.got), figure(c.want))
		}
	}
}

func (a *audit) checkEnergyFigures(got *traces.Metrics) {
	var total bill
	for d := range a.devices {
		total.add(d.bill)
	}
	a.checkBill("the run", bill{got.Energy, got.EnergyCompute, got.EnergyData, got.EnergyIdle, charge{amount: got.EnergyCost}, charge{amount: got.Carbon}}, total)
	if got.EnergyTransfers != nil { // older results lack the column
		a.compare("energy_transfers", got.EnergyTransfers, onlyIf(total.energy != nil, a.transferEnergy()))
	}
}

// transferEnergy charges each transfer the busy watts of the stores at its ends.
func (a *audit) transferEnergy() (joules float64) {
	for i := range a.stores {
		s := &a.stores[i]
		for k := 0; s.Power != nil && k < len(s.transfers); k++ {
			joules += s.Power.Busy() * (s.transfers[k].Finish - s.transfers[k].Start)
		}
	}
	return joules
}
