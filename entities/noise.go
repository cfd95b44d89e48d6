package entities

import (
	"math"

	"github.com/gridloom/gridloom/sim"
)

// Noise is how true times and sizes differ from those described. It multiplies each time and size by a lognormal factor of mean 1. A factor
// depends only on the key and on names, so every broker meets the same ones, on
// whatever host. The zero value changes nothing.
type Noise struct {
	Runtime  float64 `min:"0" max:"10" doc:"standard deviation of a run time, as a share of its estimate"`
	Size     float64 `min:"0" max:"10" doc:"the same for the size of a datum or transfer"`
	Forecast float64 `min:"0" max:"10" doc:"standard deviation of the error in a forecast of carbon intensity or electricity price, as a share of its mean"`
	Key      sim.Key `key:"-"`
}

// OfTask returns the factor on a task's run time.
func (n *Noise) OfTask(job Job, task int) float64 {
	if n.Runtime == 0 {
		return 1
	}
	return lognormal(n.Key.Named("task").Named(job.Name()).Named(job.Tasks()[task].Name), n.Runtime)
}

// OfDatum returns the factor on a datum's size.
func (n *Noise) OfDatum(job Job, datum int) float64 {
	if n.Size == 0 {
		return 1
	}
	return lognormal(n.Key.Named("datum").Named(job.Name()).Indexed(datum), n.Size)
}

// OfTransfer returns the factor on the size of a transfer that belongs to no task.
func (n *Noise) OfTransfer(name string) float64 {
	if n.Size == 0 {
		return 1
	}
	return lognormal(n.Key.Named("transfer").Named(name), n.Size)
}

// OfFile returns the factor on the size of a file that a job stages in or out.
func (n *Noise) OfFile(job, name string) float64 {
	if n.Size == 0 {
		return 1
	}
	return lognormal(n.Key.Named("file").Named(job).Named(name), n.Size)
}

func lognormal(key sim.Key, deviation float64) float64 {
	variance := math.Log1p(deviation * deviation)
	return math.Exp(float64(math.Sqrt(variance)*key.Rand().NormFloat64()) - variance/2)
}
