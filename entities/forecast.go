package entities

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/power"
)

// WithForecast returns the platform of a run with some noise, whose [Platform.Foreseen] has that noise's errors.
func (p *Platform) WithForecast(noise *Noise) *Platform {
	if noise.Forecast == 0 && p.foreseen == nil {
		return p
	}
	truth := *p
	if truth.foreseen = nil; noise.Forecast == 0 {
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
	foresee := func(t *power.Tariff) { t.Price, t.Carbon = price(t.Price), carbon(t.Carbon) }
	seen := truth
	seen.hosts, seen.stores = slices.Clone(p.hosts), slices.Clone(p.stores)
	for i := range seen.hosts {
		foresee(&seen.hosts[i].Tariff)
	}
	for i := range seen.stores {
		foresee(&seen.stores[i].Tariff)
	}
	truth.foreseen = &seen
	return &truth
}

// Foreseen returns the platform as brokers know it: with forecasts in place of its tariffs.
func (p *Platform) Foreseen() *Platform {
	if p == nil {
		return nil
	}
	return cmp.Or(p.foreseen, p)
}
