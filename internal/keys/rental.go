package keys

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/units"
)

// Rental is the terms on which a host is rented.
type Rental struct {
	Price     config.Varying[float64] `required:"true" min:"0" doc:"per hour: a figure, figures by time, or a CSV file"`
	Billing   units.Seconds           `default:"1h" doc:"each period that is begun is paid in full; 0 is none"`
	Boot      units.Seconds
	Available *config.Node  `doc:"makes it a spot VM: by time, 1 or 0 for all of the type, or how many can be had"`
	Notice    units.Seconds `default:"2min" doc:"how long before a revocation brokers are told"`
}

func (r *Rental) apply(h *entities.Host, kind string, files *Files) error {
	prices, err := readSeries("price", r.Price.Series, files)
	if err != nil {
		return err
	}
	h.Rental = &entities.Rental{Type: kind, Price: r.Price.Fixed, Billing: float64(r.Billing), Notice: float64(r.Notice)}
	if prices != nil {
		if least, _ := prices.Range(); least < 0 {
			return r.Price.Series.At.Errorf("price: %v is negative", least)
		}
		h.Rental.Price, h.Rental.Prices = prices.At(0), prices
	}
	h.Cores, h.Speed = cmp.Or(h.Cores, 1), cmp.Or(h.Speed, defaultSpeed)
	h.Off = &power.Rest{Leave: power.Transition{Seconds: float64(r.Boot)}, Initially: true}
	return nil
}

// revoke gives the hosts of one type their states. Where the series counts VMs, the last hosts go first.
func (r *Rental) revoke(hosts []entities.Host, files *Files) error {
	if r.Available == nil {
		return nil
	}
	s, err := readSamples("available", r.Available, files)
	if err != nil {
		return err
	} else if i := slices.IndexFunc(s.values, func(x float64) bool { return x < 0 || x != math.Trunc(x) }); i >= 0 {
		return s.at.Errorf("available: %v is no number of VMs; give 0, 1 or more", s.values[i])
	}
	levels := slices.Compact(slices.Sorted(slices.Values(s.values)))
	var state *power.Series
	for i := range hosts {
		// Hosts between two levels of the series share a state.
		if _, isLevel := slices.BinarySearch(levels, float64(i)); i == 0 || isLevel && levels[len(levels)-1] > 1 {
			up := make([]float64, len(s.values))
			for step, count := range s.values {
				up[step] = min(1, max(0, count-float64(i)))
			}
			if state, err = power.NewSeries(s.times, up, s.period); err != nil {
				return s.at.Errorf("available: %w", err)
			}
		}
		hosts[i].State = state
	}
	return nil
}
