package bag

import (
	"math/rand/v2"

	"github.com/gridloom/gridloom/brokers"
)

// JudgeVariant changes a random mapping at random. It returns its plan, and its makespan as
// the searches judge it: from the changes, and from all its places.
func JudgeVariant(p *brokers.Problem, random *rand.Rand) (plan brokers.Plan, makespans [2]float64, err error) {
	j := newJudge(p, roundByRound(p))
	eligible := j.choices()
	b := newBaseline(j, j.randomMapping(eligible, random))
	places, changes := append(mapping(nil), b.places...), variant(nil)
	for range random.IntN(2 * p.NumTasks()) {
		task := random.IntN(p.NumTasks())
		places[task] = j.place(task, eligible.draw(task, random))
		changes = b.with(changes, task, places[task].machine)
	}
	makespans = [2]float64{j.makespan(places), b.makespanOf(changes)}
	plan, err = j.planOf(places)
	return plan, makespans, err
}

// For the tests outside the package.
type (
	MCT       = mct
	MinMin    = minMin
	MaxMin    = maxMin
	Sufferage = sufferage
	QoSMinMin = qosMinMin
	OLB       = olb
	MOR       = mor
	ROR       = ror
	Budget    = searchBudget
	GAParams  = gaParams
	PSOParams = psoParams
)

// For the tests outside the package.
var (
	NewRandom    = newRandom
	NewHillClimb = func(budget Budget, env *brokers.Env) (brokers.Broker, error) {
		return newHillClimb(hillClimbParams{searchBudget: budget}, env)
	}
	NewSwapOnly = func(budget Budget, env *brokers.Env) (brokers.Broker, error) {
		return newHillClimb(hillClimbParams{SwapOnly: true, searchBudget: budget}, env)
	}
	NewGA  = newGA
	NewPSO = newPSO
)
