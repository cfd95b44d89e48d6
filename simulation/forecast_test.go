package simulation_test

import (
	"strings"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/simulation"
	"github.com/gridloom/gridloom/workloads"
)

func TestARecordedIntensityIsHiddenAndEnds(t *testing.T) {
	truth, err := power.NewSeries([]float64{0}, []float64{300}, 0)
	if err != nil {
		t.Fatal(err)
	}
	workload, err := workloads.NightlyJobs{Jobs: 1, Duration: 60}.Generate(sim.Key{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for end, wantWarning := range map[float64]bool{60: false, 59: true} {
		platform, err := entities.PlatformOf(network.Star, network.Link{Bandwidth: 1},
			entities.Host{Name: "h", Speed: 1e9, Power: power.Linear(0, 1), Tariff: power.Tariff{Carbon: truth.EndingAt(end)}})
		if err != nil {
			t.Fatal(err)
		}
		spy := brokers.Define("spy", "", func(_ struct{}, env *brokers.Env) (brokers.Broker, error) {
			return brokers.OnArrival(func(view *brokers.View, task brokers.Task) {
				if early, late := env.Platform().Hosts()[0].Tariff.Carbon.At(0), view.Host(0).Tariff().Carbon.At(0); early == 300 || early != late {
					t.Errorf("the broker is built with %v, and sees %v; want one forecast", early, late)
				}
				view.Assign(task, view.Host(0))
			}), nil
		})
		result, err := simulation.Run(t.Context(), simulation.Config{
			Platform: platform, Workload: workload, Noise: entities.Noise{Forecast: 0.1}, BrokerName: "spy", Brokers: []brokers.Definition{spy},
		})
		if warned := len(result.Warnings) == 1 && strings.Contains(result.Warnings[0].Message, "after the dates of carbon_intensity end"); err != nil || warned != wantWarning {
			t.Errorf("with a series that ends at %v: %v, %v", end, result.Warnings, err)
		}
	}
}

func TestBrokersAreNotShownTheFutureOfASpotVM(t *testing.T) {
	prices, err := power.NewSeries([]float64{0, 100}, []float64{1, 5}, 0)
	if err != nil {
		t.Fatal(err)
	}
	available, err := power.NewSeries([]float64{0, 500}, []float64{1, 0}, 0)
	if err != nil {
		t.Fatal(err)
	}
	platform, err := entities.PlatformOf(network.Star, network.Link{Bandwidth: 1},
		entities.Host{Name: "h", Speed: 1e9, State: available, Off: &power.Rest{Initially: true}, Rental: &entities.Rental{Prices: prices}})
	if err != nil {
		t.Fatal(err)
	}
	truth := platform.WithForecast(&entities.Noise{})
	if seen := truth.Foreseen().Hosts()[0]; seen.State != nil || seen.Rental.Prices != nil || seen.Rental.Price != 1 {
		t.Errorf("brokers see the states %v and the terms %+v", seen.State, seen.Rental)
	}
	if host := truth.Hosts()[0]; host.State != available || host.Rental.Prices != prices {
		t.Errorf("the run has lost its series: %+v", host)
	}
}
