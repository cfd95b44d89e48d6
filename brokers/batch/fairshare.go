package batch

import (
	"errors"
	"math"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/units"
)

// fairShareParams is the parameters of [newFairShare].
type fairShareParams struct {
	HalfLife units.Seconds `default:"7d" doc:"the time in which past usage loses half its weight"`
}

const fairShareDetails = `Usage is core-seconds, and all users have equal shares. The reservation passes to whichever
job is first, so it is no promise.`

// newFairShare returns a broker that counts usage as jobs run. Ties go as in [newFCFS], and jobs without a user count
// as one user's. Its cost is that of [newEASY], with each user's jobs as kinds of their own.
func newFairShare(params fairShareParams, _ *brokers.Env) (brokers.Broker, error) {
	if !(params.HalfLife > 0) {
		return nil, errors.New("half_life must be positive")
	}
	decay := math.Ln2 / float64(params.HalfLife)
	return &queue{rule: harmlessPass, newAccount: func() account { return &usage{decay: decay} }}, nil
}

// A usage is one user's core-seconds. It is settled only when the user's cores change, so it does
// not depend on how often it is read.
type usage struct {
	decay        float64 // each second
	cores        int
	settled, now reading
}

type reading struct{ time, usage float64 }

func (a *usage) at(now float64) float64 {
	if now != a.now.time {
		elapsed := now - a.settled.time
		gained := elapsed
		if a.decay > 0 {
			gained = -math.Expm1(-a.decay*elapsed) / a.decay
		}
		a.now = reading{now, float64(a.settled.usage*math.Exp(-a.decay*elapsed)) + float64(float64(a.cores)*gained)}
	}
	return a.now.usage
}

func (a *usage) change(now float64, j *job, sign int) {
	a.settled = reading{now, a.at(now)}
	a.cores += sign * j.cores
}
