package environment

import (
	"math"

	"github.com/gridloom/gridloom/events"
)

// A runSpan follows when a run began, and once it is over, its makespan.
type runSpan struct {
	start, makespan float64
	begun, over     bool
}

func (s *runSpan) observer() events.Observer {
	return events.Observer{
		JobArrived: func(e events.JobArrived) {
			if !s.begun {
				s.start, s.begun = e.Time, true
			}
		},
		RunEnded: func(e events.RunEnded) { s.makespan, s.over = e.Finish-e.Start, true },
	}
}

// upTo returns the makespan, or until that is known, the time from the start to an expected end.
func (s *runSpan) upTo(end float64) float64 {
	if s.over || !s.begun {
		return s.makespan
	}
	return end - s.start
}

// later returns the later of a time and an expected finish, unless that is never.
func later(time, finish float64) float64 {
	if math.IsInf(finish, 1) {
		return time
	}
	return max(time, finish)
}

// judgeMakespan charges a choice at once for what it adds to the expected end. Later steps make up for the error of that.
func judgeMakespan(expectedEnd *float64) Judge {
	span := new(runSpan)
	return Judge{Observer: span.observer(), Return: func(now float64) float64 { return -span.upTo(max(now, *expectedEnd)) }}
}

// judgeResponseTime charges each second for which a job is in flight, unless it came during the warm-up.
func judgeResponseTime() Judge {
	var warmup, ended, submits, inFlight float64 // submits is a sum over the jobs in flight
	return Judge{
		Begin: func(_ int, until float64) { warmup = until },
		Observer: events.Observer{
			JobArrived: func(e events.JobArrived) {
				if e.Spec.Submit() >= warmup {
					submits, inFlight = submits+e.Spec.Submit(), inFlight+1
				}
			},
			JobEnded: func(e events.JobEnded) {
				if e.Spec.Submit() < warmup {
					return
				}
				ended, submits, inFlight = ended+(e.Time-e.Spec.Submit()), submits-e.Spec.Submit(), inFlight-1
				if inFlight == 0 {
					submits = 0 // without the rounding errors
				}
			},
		},
		Return: func(now float64) float64 { return -(ended + float64(inFlight*now) - submits) },
	}
}

// An energyForecast takes the watts at the end of each turn to last until the next. The true spans of draw are told too late to reward a step.
type energyForecast struct{ joules, watts, since float64 }

func (f *energyForecast) upTo(now float64) float64 { return f.joules + float64(f.watts*(now-f.since)) }

// judgeEnergy goes by the forecast until the run is over.
func judgeEnergy(forecast *energyForecast) Judge {
	joules, span := 0.0, new(runSpan)
	observer := span.observer()
	observer.HostClosed = func(e events.HostUsage) { joules += e.Energy.Total }
	observer.StoreClosed = func(e events.StoreUsage) { joules += e.Energy.Total }
	return Judge{Observer: observer, Return: func(now float64) float64 {
		if span.over {
			return -joules
		}
		return -forecast.upTo(now)
	}}
}

func judgeRejectedVMs() Judge {
	var rejected float64
	return Judge{Observer: events.Observer{VMRejected: func(events.VMRejected) { rejected++ }}, Return: func(float64) float64 { return -rejected }}
}

// judgeLostTasks charges each task that is not done. One that is declined counts at once, though it is told only after the turn.
func judgeLostTasks(declined *int) Judge {
	lost, span := 0, new(runSpan)
	observer := span.observer()
	observer.TaskEnded = func(e events.TaskEnded) {
		if e.Cause != "" && !e.Again {
			lost++
		}
	}
	return Judge{Observer: observer, Return: func(float64) float64 {
		if span.over {
			return -float64(lost)
		}
		return -float64(max(lost, *declined))
	}}
}

// A gpuForecast is the GPU-seconds that the tasks placed so far are expected to hold, and when the last will end.
type gpuForecast struct{ seconds, end float64 }

// judgeGPUUtilization goes by the forecast until the run is over.
func judgeGPUUtilization(gpus float64, forecast *gpuForecast) Judge {
	held, span := 0.0, new(runSpan)
	observer := span.observer()
	observer.AttemptEnded = func(e events.AttemptEnded) {
		for _, onHost := range e.Held {
			for _, h := range onHost {
				if h.Name == gpu {
					held += float64(h.Amount * (e.Finish - e.Start))
				}
			}
		}
	}
	return Judge{Observer: observer, Return: func(now float64) float64 {
		seconds, offered := forecast.seconds, gpus*span.upTo(max(now, forecast.end))
		if span.over {
			seconds = held
		}
		if offered == 0 {
			return 0
		}
		return seconds / offered
	}}
}
