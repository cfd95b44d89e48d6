package state

import (
	"fmt"
	"math"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
)

// SharesGiven returns those of the task that a decision has just assigned or moved.
func (r *Run) SharesGiven(d *decisions.Decision) []entities.Share {
	if len(d.Shares) > 0 {
		return d.Shares
	} else if all := r.effects.Assigned; len(all) > 0 {
		if last := all[len(all)-1]; !last.released && last.task.ID() == d.Task && last.Lead() == d.Host {
			return last.Shares()
		}
	}
	return []entities.Share{{Host: d.Host}}
}

func (r *Run) assign(t *Task, d *decisions.Decision) error {
	shares := d.Shares
	if shares == nil {
		if err := r.checkHost(d.Host); err != nil {
			return err
		}
		r.shares = r.SharesFrom(r.shares[:0], t, d.Host)
		shares = r.shares
	}
	for _, share := range d.Shares {
		if err := r.checkHost(share.Host); err != nil {
			return err
		}
	}
	p, err := r.checkAndPlace(t, shares, nil, &d.Manner, d.Slots)
	if err == nil {
		r.effects.Assigned, r.effects.Acted = append(r.effects.Assigned, p), true
	}
	return err
}

// checkAndPlace is for an online decision, and for a step of a plan.
func (r *Run) checkAndPlace(t *Task, shares []entities.Share, booking *Booking, manner *decisions.Manner, slots decisions.Slots) (*Placement, error) {
	var phases []entities.Phase
	err := r.checkShares(t, shares)
	if err == nil && manner.Phases != nil {
		phases, err = checkPhases(t, &r.hosts[shares[0].Host], manner.Phases)
	}
	if err == nil && slots != nil {
		err = checkSlots(t, slots)
	}
	if err == nil && manner.Store != nil {
		err = r.chooseStore(t, *manner.Store)
	}
	if err != nil {
		return nil, err
	}
	p := r.place(t, shares, booking, phases)
	r.wantSlots(p, slots)
	return p, nil
}

func (r *Run) chooseStore(t *Task, store int) error {
	switch stores := r.platform.Stores(); {
	case store < 0 || store >= len(stores):
		return fmt.Errorf("task %q was given a store that is not of this run", t.Name())
	case t.Store() != NoStore && t.Store() != store:
		return fmt.Errorf("copies of task %q were given different stores; its outputs are written once", t.Name())
	case !stores[store].Holds(t.LargestOutput()):
		return fmt.Errorf("task %q writes %v bytes, but was given store %q, which holds %v", t.Name(), t.LargestOutput(), stores[store].Name, stores[store].Capacity)
	}
	t.ownLimits().store = store
	return nil
}

// checkPhases returns a copy without the phases that do no work, and with none like the one before.
func checkPhases(t *Task, lead *Host, phases []entities.Phase) (kept []entities.Phase, _ error) {
	sum := 0.0
	for _, phase := range phases {
		if phase.PState < 0 || phase.PState >= lead.NumPStates() {
			return nil, fmt.Errorf("task %q asks for P-state %d, but host %q has only 0 to %d", t.Name(), phase.PState, lead.Name, lead.NumPStates()-1)
		} else if !(phase.Share >= 0) {
			return nil, fmt.Errorf("task %q has a phase with the share %v", t.Name(), phase.Share)
		}
		sum += phase.Share
		if len(kept) > 0 && kept[len(kept)-1].PState == phase.PState {
			kept[len(kept)-1].Share += phase.Share
		} else if phase.Share > 0 {
			kept = append(kept, phase)
		}
	}
	if len(phases) > 0 && math.Abs(sum-1) > 1e-9 {
		return nil, fmt.Errorf("the shares of the phases of task %q add up to %v, not 1", t.Name(), sum)
	}
	if len(kept) == 1 {
		kept[0].Share = 1
	}
	return kept, nil
}

func (r *Run) checkShares(t *Task, shares []entities.Share) error {
	spec, total := t.spec, 0
	if len(shares) == 1 && shares[0].Cores == 1 && t.TakesAnyCore() {
		return nil
	}
	var seen map[int]bool
	if len(shares) > 1 {
		seen = make(map[int]bool, len(shares))
	}
	for i, share := range shares {
		h := &r.hosts[share.Host]
		obstacle := r.JoinObstacle(t, share.Host)
		if i == 0 {
			obstacle = r.LeadObstacle(t, share.Host)
		}
		switch spread := t.Terms().Spread; {
		case obstacle != "":
			return fmt.Errorf("task %q cannot run on host %q, which %s; choose from Eligible(task)", spec.Name, h.Name, obstacle)
		case t.Taken(share.Host) || t.Distinct() && t.placed:
			return fmt.Errorf("task %q needs one host, which no other distinct task of its job has, but was given %q; choose from Eligible(task)", spec.Name, h.Name)
		case seen[share.Host]:
			return fmt.Errorf("task %q was given host %q twice", spec.Name, h.Name)
		case r.platform.SiteOf(share.Host) != r.platform.SiteOf(shares[0].Host):
			return fmt.Errorf("task %q was given hosts %q and %q, which are not at one site", spec.Name, r.hosts[shares[0].Host].Name, h.Name)
		case !spread && share.Cores != spec.Cores:
			return fmt.Errorf("task %q takes %d cores on each host but was given %d on %q", spec.Name, spec.Cores, share.Cores, h.Name)
		case share.Cores < 1 || share.Cores > h.Cores:
			return fmt.Errorf("task %q was given %d cores on host %q, which has %d", spec.Name, share.Cores, h.Name, h.Cores)
		}
		total += share.Cores
		if seen != nil {
			seen[share.Host] = true
		}
	}
	for _, host := range t.Named() {
		if len(shares) > 1 && !seen[host] {
			return fmt.Errorf("task %q names host %q, but was not given it", spec.Name, r.hosts[host].Name)
		}
	}
	if want := spec.Cores * spec.Nodes; total != want {
		return fmt.Errorf("task %q takes %d cores in all but was given %d", spec.Name, want, total)
	}
	return nil
}
