package verify

import (
	"fmt"
	"math"
)

// A doubt is the range in which a figure lies that rounding or the rows leave open.
type doubt struct{ least, most float64 }

func (d doubt) admits(x, slack float64) bool {
	return !exceeds(d.least, x, slack) && !exceeds(x, d.most, slack)
}

func between(x, y float64) doubt { return doubt{min(x, y), max(x, y)} }

func (d doubt) plus(e doubt) doubt { return doubt{d.least + e.least, d.most + e.most} }

// atLeast returns the range of the greater of two figures.
func (d doubt) atLeast(e doubt) doubt { return doubt{max(d.least, e.least), max(d.most, e.most)} }

// or returns the range that holds both.
func (d doubt) or(e doubt) doubt { return doubt{min(d.least, e.least), max(d.most, e.most)} }

func (d doubt) times(x float64) doubt { return doubt{d.least * x, d.most * x} }

// nearest returns the figure in the range that is closest to x.
func (d doubt) nearest(x float64) float64 { return max(d.least, min(x, d.most)) }

func (d doubt) String() string {
	if !differs(d.least, d.most, 0) {
		return fmt.Sprint(d.least)
	}
	return fmt.Sprintf("from %v to %v", d.least, d.most)
}

// checkpointsIn returns how often so many seconds of work are saved. Their end is not.
func (a *audit) checkpointsIn(work float64) float64 {
	if every := float64(a.setup.Disruptions.Recovery.Checkpoint); every > 0 {
		return max(0, math.Ceil(work/every-relativeSlack)-1)
	}
	return 0
}

// kept returns the share of a task's work that is safe, once an attempt that began with
// some saved has been served so long. The whole takes that many seconds.
func (a *audit) kept(saved, whole, served, slack float64) doubt {
	recovery := &a.setup.Disruptions.Recovery
	if recovery.Checkpoint == 0 || whole == 0 {
		return doubt{saved, saved}
	}
	round := float64(recovery.Checkpoint + recovery.CheckpointTime)
	share := func(rounds float64) float64 {
		return min(1, saved+max(0, math.Floor(rounds))*float64(recovery.Checkpoint)/whole)
	}
	// One that is complete on paper counts.
	return doubt{
		share(min((served-slack)/round+relativeSlack/2, a.checkpointsIn(whole*(1-saved)))),
		share((served+slack)/round + 2*relativeSlack),
	}
}

// worked is kept with the work since the last checkpoint.
func (a *audit) worked(saved, whole, served float64) float64 {
	recovery, seconds := &a.setup.Disruptions.Recovery, max(0, served)
	if recovery.Checkpoint > 0 {
		round := recovery.Checkpoint + recovery.CheckpointTime
		rounds := math.Floor(seconds / round)
		seconds = rounds*recovery.Checkpoint + min(seconds-rounds*round, recovery.Checkpoint)
	}
	return min(1, saved+seconds/whole)
}
