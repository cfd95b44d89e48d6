package environment

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
)

// hostRows returns how many hosts are shown: those asked for, or for 0 as many as the platform has without the workload's VMs.
func hostRows(asked int, platform *entities.Platform) int {
	if asked > 0 {
		return asked
	}
	own := 0
	for i := range platform.Hosts() {
		if platform.Hosts()[i].VM == nil {
			own++
		}
	}
	return own
}

// A hostRow is a host that is shown, and whether it may be chosen.
type hostRow struct {
	host  brokers.Host
	legal bool
}

func (r hostRow) isLegal() bool { return r.legal }

// chosenRow returns the row of an action, or if that is not legal the first that is.
func chosenRow[Row interface{ isLegal() bool }](rows []Row, action int) Row {
	if action < 0 || action >= len(rows) || !rows[action].isLegal() {
		action = slices.IndexFunc(rows, Row.isLegal)
	}
	return rows[action]
}

// partOf returns x over a whole, within 0 and 1. It is 0 where that is no number.
func partOf(x, whole float64) float32 {
	if q := x / whole; q > 0 {
		return float32(min(q, 1))
	}
	return 0
}

// saturated returns x/(x+unit), which keeps the order of figures that have no bound.
func saturated(x, unit float64) float32 {
	if math.IsInf(x, 1) {
		return 1
	}
	return partOf(max(x, 0), x+unit)
}

func indicator(is bool) float32 {
	if is {
		return 1
	}
	return 0
}

// inputTime estimates how long a ready task's inputs take to reach a host, each with the network to itself. It is +Inf if one has no route.
func inputTime(view *brokers.View, task brokers.Task, host brokers.Host) float64 {
	longest, _ := task.StagingTimes(host)
	for datum := range task.Inputs() {
		if from, placed := datum.Producer().Host(); placed && !datum.IsOn(host) {
			longest = max(longest, view.TransferTime(from, host, datum.Bytes()))
		}
	}
	return longest
}

// canLead reports whether a ready task may be given a host, and how long its inputs take to get there.
func canLead(view *brokers.View, task brokers.Task, host brokers.Host) (inputs float64, can bool) {
	if !task.CanRun(host) {
		return 0, false
	}
	inputs = inputTime(view, task, host)
	return inputs, !math.IsInf(inputs, 1)
}

// declineStranded gives up a task whose parents have run where no host of its own has a route from.
func declineStranded(view *brokers.View, task brokers.Task) {
	view.DeclineFor(task, "route", "has no host that all its inputs can reach")
}
