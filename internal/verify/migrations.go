package verify

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/traces"
)

// checkMigrations sorts a VM's transfers into migrations, and matches those with its stays.
func (a *audit) checkMigrations(v *vm) {
	slices.SortStableFunc(v.rounds, func(x, y *transfer) int { return cmp.Compare(x.Start, y.Start) })
	free := 0.0 // when the migration before was over
	for rounds := slices.Clone(v.rounds); len(rounds) > 0; {
		first := rounds[0]
		s := v.sourceOf(first)
		rounds = rounds[1:]
		switch {
		case s == nil:
			a.report(Migrations, "%v starts at %v, when %v does not run on that host", first, first.Start, v)
		case first.Start < free:
			a.report(Migrations, "%v starts at %v, but %v migrates until %v", first, first.Start, v, free)
		case a.checkTarget(v, first):
			free, rounds = a.follow(s, first, rounds)
			a.hosts[first.dst.index].addResidentVM(v, first.Start, free)
			v.spared = v.spared.set(free, 1)
		}
	}
	for _, s := range v.vmStays {
		if s.row.Status == traces.StayMigrated && !s.hasMoved {
			a.report(Migrations, "%v ends migrated, but no last round of a migration ends then at its next host", s)
		}
	}
}

// sourceOf returns the stay that a migration sets out from, or nil.
func (v *vm) sourceOf(first *transfer) (source *vmStay) {
	for _, s := range v.from(first.Start) {
		if s.start > first.Start {
			break
		} else if &s.on.device == first.src && !s.hasMoved {
			source = s
			if s.row.Status == traces.StayMigrated {
				break
			}
		}
	}
	return source
}

func (a *audit) checkTarget(v *vm, first *transfer) bool {
	target := a.hostNamed(first.Dst)
	if target == nil || !target.CarriesVMs || first.src == first.dst {
		a.report(Migrations, "%v does not go to another host that carries VMs", first)
		return false
	}
	if lack := target.lacksFor(v, a.setup.Platform.Hosting().OvercommitMemory); lack != "" {
		a.report(Migrations, "%v goes to a host that lacks %s", first, lack)
	}
	if target.isDownWithin(first.Start, first.Start) {
		a.report(Failures, "%v starts at %v, when its target is down", first, first.Start)
	}
	return true
}

// follow checks a migration from its first round on. It returns when that was complete or
// called off, and those of the later rounds that are not its own.
func (a *audit) follow(s *vmStay, round *transfer, later []*transfer) (over float64, rest []*transfer) {
	v, target, rules := s.vm, &a.hosts[round.dst.index], a.setup.Platform.Hosting()
	begin, cut := round.Start, math.Inf(1)
	if s.row.Status != traces.StayMigrated {
		cut = s.finish
	}
	if failures := target.failuresAfter(begin); len(failures) > 0 {
		cut = min(cut, failures[0])
	}
	if o, found := target.outageFrom(begin); found {
		cut = min(cut, max(begin, o.start))
	}
	bytes, mayStop, mayRun, stopsByFigures := v.Memory, false, true, false
	for count := 1; ; count++ {
		if !round.carries(bytes, v.DirtyRate*clockSlack(round.Start, 0)) {
			a.report(Migrations, "%v is round %d and moves %v bytes, but should move %v", round, count, round.Bytes, bytes)
		}
		length := round.Finish - round.Start
		bytes = min(v.Memory, v.DirtyRate*length)
		arrives := !round.isCancelled() && s.row.Status == traces.StayMigrated && s.finish == round.Finish && s.next != nil && s.next.on == target
		next := successor(round, later)
		if cut < round.Finish || round.isCancelled() || !mayRun || bytes == 0 {
			next = -1
		}
		if mayStop && (!mayRun || next < 0 && (arrives || stopsByFigures)) {
			v.spared = v.spared.set(round.Start, 0)
		} else {
			v.spared = v.spared.set(round.Start, 1-rules.MigrationOverhead)
		}
		switch {
		case next >= 0:
		case cut < round.Finish:
			a.reportSince(unwantedTransfers, Migrations, "%v runs until %v, but the migration is called off at %v", round, round.Finish, cut)
			return cut, later
		case arrives:
			s.hasMoved = true
			if !mayStop && bytes > 0 {
				a.report(Migrations, "%v is the last round, but the %v bytes that were changed during it need another", round, bytes)
			}
			a.migrations++
			return round.Finish, later
		case cut == round.Finish:
			return cut, later
		case round.Finish == begin && (target.failsAt(begin) || s.on.failsAt(begin)): // for no time, just after the migration began
			v.spared = v.spared.set(round.Start, 1)
			return round.Start, later
		default:
			a.report(Migrations, "%v ends at %v, but the VM does not move then, no round is due and follows, and nothing called it off", round, round.Finish)
			return round.Finish, later
		}
		// Within rounding of a limit, either reading passes.
		slack := clockSlack(round.Finish, 0)
		takes, isSpent := bytes/round.Bytes*length, count >= rules.MigrationRounds
		mayStop = isSpent || !exceeds(takes, rules.MigrationDowntime, slack) || !exceeds(round.Bytes, bytes, v.DirtyRate*slack)
		mayRun = !isSpent && !exceeds(rules.MigrationDowntime, takes, slack) && bytes < round.Bytes
		// A round that is called off does not show which it was, so there the figures decide as they stand.
		stopsByFigures = isSpent || takes <= rules.MigrationDowntime || bytes >= round.Bytes
		round = later[next]
		copy(later[1:], later[:next])
		later = later[1:]
	}
}

// successor returns the place of the first round that sets out as this one ends, the same way, or -1.
func successor(round *transfer, later []*transfer) int {
	for i, t := range later {
		if t.Start > round.Finish {
			break
		} else if t.Start == round.Finish && t.src == round.src && t.dst == round.dst {
			return i
		}
	}
	return -1
}

// readRound gives a transfer of a VM's memory to that VM.
func (a *audit) readRound(t *transfer) {
	if v := a.vmNamed[*t.VM]; v == nil || t.Job != nil || t.Producer != nil || t.Task != nil {
		a.report(Accounting, "%v is a migration of VM %q, but has a job or the workload has no such VM", t, *t.VM)
	} else {
		v.rounds = append(v.rounds, t)
	}
}
