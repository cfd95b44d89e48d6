package entities

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/power"
)

// WithForecast returns the platform of a run with some noise, whose [Platform.Foreseen] has that noise's errors.
func (p *Platform) WithForecast(noise *Noise) *Platform {
	differs := noise.Forecast != 0 || p.hasSurprises()
	if !differs && p.foreseen == nil {
		return p
	}
	truth := *p
	truth.foreseen = nil
	if !differs {
		return &truth
	}
	forecaster := func(name string, floor float64) func(*power.Series) *power.Series {
		made := map[*power.Series]*power.Series{nil: nil}
		return func(s *power.Series) *power.Series {
			if _, known := made[s]; !known {
				made[s] = s.Forecast(noise.Key.Named(name), noise.Forecast, floor)
			}
			return made[s]
		}
	}
	price, carbon := forecaster("price", math.Inf(-1)), forecaster("carbon", 0)
	foresee := func(t *power.Tariff) {
		if noise.Forecast != 0 {
			t.Price, t.Carbon = price(t.Price), carbon(t.Carbon)
		}
	}
	seen := truth
	seen.hosts, seen.stores = slices.Clone(p.hosts), slices.Clone(p.stores)
	for i := range seen.hosts {
		host := &seen.hosts[i]
		foresee(&host.Tariff)
		host.State = nil
		if host.Rental != nil {
			host.Rental = new(host.Rental.At(0))
		}
	}
	for i := range seen.stores {
		foresee(&seen.stores[i].Tariff)
	}
	truth.foreseen = &seen
	return &truth
}

// hasSurprises reports whether a host has a series that brokers learn only as it comes true.
func (p *Platform) hasSurprises() bool {
	for i := range p.hosts {
		if host := &p.hosts[i]; host.State != nil || host.Rental != nil && host.Rental.Prices != nil {
			return true
		}
	}
	return false
}

// Foreseen returns the platform as brokers know it: with forecasts in place of its tariffs, rent at its first price, and no outages of hosts.
func (p *Platform) Foreseen() *Platform {
	if p == nil {
		return nil
	}
	return cmp.Or(p.foreseen, p)
}
