package bag

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// psoParams are the parameters of [newPSO]. The defaults are the thesis's PSO-1.
type psoParams struct {
	Particles  int     `default:"10" min:"1" max:"1e6" doc:"size of the swarm"`
	Iterations int     `default:"300" min:"0" doc:"moves of each particle, for each plan"`
	Inertia    float64 `default:"0.9" min:"0" max:"1e3" doc:"share of its velocity that a particle keeps, at first"`
	Decay      float64 `default:"0.975" min:"0" max:"1" doc:"multiplies the inertia after each iteration"`
	C1         float64 `key:"c1" default:"2" min:"0" max:"1e3" doc:"pull of the particle's own best"`
	C2         float64 `key:"c2" default:"2" min:"0" max:"1e3" doc:"pull of the swarm's best"`
	brokers.Adapting
}

const psoDetails = `A particle has a coordinate for each task, which picks its machine, and is judged by its makespan.
Source: section 3.1 of Krnáč (see hill-climb). The defaults are its PSO-1; PSO-2 has 100 particles and 500 iterations.
The inertia is that of the appendix, as the one in the text diverges. It is a weak baseline on unlike machines.`

// newPSO returns the planner. The whole part of a coordinate x picks one of the task's k eligible machines. It starts
// evenly in [0, k), with a velocity in [−k, k], and moves by
//
//	v ← w·v + c1·r1·(own best − x) + c2·r2·(swarm's best − x)
//
// with r1 and r2 drawn afresh for each coordinate. The velocity is kept within ±k, and a particle bounces off the ends,
// so that the first and last machine are not favoured. Of equal mappings the first found is kept. It does badly where
// machines with near numbers are not alike.
//
// It judges particles × (iterations + 1) mappings, in a bag of n tasks each in O(n) time.
func newPSO(params psoParams, env *brokers.Env) (brokers.Broker, error) {
	return params.Adapt.Planning(pso{params, env.Rand("search")}), nil
}

type pso struct {
	psoParams
	random *rand.Rand
}

type particle struct {
	x, v, best []float64
	least      float64 // the makespan at best
	places     mapping // at x
}

type swarm struct {
	pso
	*judge
	eligible choices
	leader   *particle // whose best is the swarm's
}

func (o pso) Plan(p *brokers.Problem) (brokers.Plan, error) {
	if err := checkRoom("particles", o.Particles, p); err != nil {
		return nil, err
	}
	s := swarm{pso: o, judge: newJudge(p, roundByRound(p))}
	s.eligible = s.choices()
	particles := make([]*particle, max(1, o.Particles))
	for i := range particles {
		particles[i] = s.scatter()
		s.assess(particles[i])
	}
	inertia := o.Inertia
	for range o.Iterations {
		for _, particle := range particles {
			s.fly(particle, inertia)
			s.assess(particle)
		}
		inertia *= o.Decay
	}
	s.decode(s.leader.best, s.leader.places)
	return s.planOf(s.leader.places)
}

func (s *swarm) scatter() *particle {
	n := len(s.eligible)
	p := &particle{x: make([]float64, n), v: make([]float64, n), least: math.Inf(1), places: slices.Repeat(mapping{{machine: noMachine}}, n)}
	for task, machines := range s.eligible {
		k := float64(len(machines))
		p.x[task], p.v[task] = k*s.random.Float64(), k*(float64(2*s.random.Float64())-1)
	}
	p.best = slices.Clone(p.x)
	return p
}

func (s *swarm) fly(p *particle, inertia float64) {
	c1, c2, swarmBest := s.C1/(1<<32), s.C2/(1<<32), s.leader.best
	for task, x := range p.x {
		k, draw := float64(len(s.eligible[task])), s.random.Uint64()
		v := float64(inertia*p.v[task]) + float64(c1*float64(uint32(draw))*(p.best[task]-x)) + float64(c2*float64(uint32(draw>>32))*(swarmBest[task]-x))
		if math.Abs(v) > k {
			v = math.Copysign(k, v)
		}
		if x += v; x < 0 {
			x, v = -x, -v
		} else if x > k {
			x, v = k+k-x, -v
		}
		p.x[task], p.v[task] = x, v
	}
}

func (s *swarm) decode(x []float64, places mapping) {
	for task, machines := range s.eligible {
		if machine := int(machines[min(int(x[task]), len(machines)-1)]); machine != places[task].machine {
			places[task] = s.place(task, machine)
		}
	}
}

func (s *swarm) assess(p *particle) {
	s.decode(p.x, p.places)
	if makespan := s.makespan(p.places); makespan < p.least {
		p.least = makespan
		copy(p.best, p.x)
	}
	if s.leader == nil || p.least < s.leader.least {
		s.leader = p
	}
}
