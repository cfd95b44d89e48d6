package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/simulation/internal/catalog"
	"github.com/gridloom/gridloom/simulation/internal/cluster"
	"github.com/gridloom/gridloom/simulation/internal/data"
	"github.com/gridloom/gridloom/simulation/internal/steps"
)

// watchdog tells a run that waits from one that will never end. Failures and repairs may go on for ever, so
// that the second need not come to a halt.
type watchdog struct {
	run        *state.Run
	graph      *steps.Graph
	tasks      *taskTable
	attempts   *attempts
	lifecycle  *lifecycle
	arrivals   *arrivals
	mover      *data.Mover
	catalog    *catalog.Catalog
	transfers  *data.Transfers
	traffic    *data.Traffic
	calendar   *cluster.Calendar
	vms        *cluster.VMs
	failures   *cluster.Failures
	losesData  bool // at each failure
	hasLimit   bool // on its time, so a task that can never start is left unfinished
	brokerName string
	fail       func(error)

	waits int // entries of the calendar waited for since a task or a VM last started
	idle  int // instants with entries since a task last ran, or was still to arrive

	settled, delivered, cancelled int // tasks and transfers, at the last look
	futile                        int // instants at which transfers were cut off, since the last progress

	cutOffs map[int]int // by host: its failures that cut transfers off, since a task last ran or a transfer was delivered

	lost     int // instants at which data had come that could be lost again, since a task last started
	launches int // instants at which tasks were taken back from the dispatcher, since a task last ran

	stall  string // the transfer that was stuck on a link at the last halt, if nothing has progressed since
	alarms int    // steps with a stuck transfer and nothing to come but the broker's alarm, since a task last started
}

const (
	mostWaits          = 100_000
	mostFutile         = 10_000 // times in a row that transfers are cut off, or tasks taken back from the dispatcher
	mostCutOffs        = 1000   // by one host, while no task runs and no transfer arrives; each may cost a whole plan
	mostIdleWhenDoomed = 1000   // failures and repairs while nothing runs; gives a broker time to decline a task that can never start
)

// ErrFailsTooOften is why a run stops in which failures undo the same work again and again.
var ErrFailsTooOften = errors.New("hosts fail too often")

func (w *watchdog) attemptStarted() {
	w.waits, w.idle, w.alarms, w.lost, w.launches, w.cutOffs = 0, 0, 0, 0, 0, nil
}
func (w *watchdog) vmStarted() { w.waits = 0 }

// hostCutOff is told of each failure that has ended transfers to or from its host.
func (w *watchdog) hostCutOff(host int) {
	if w.attempts.anyRunning() {
		return
	} else if w.cutOffs == nil {
		w.cutOffs = map[int]int{}
	}
	w.cutOffs[host]++
	if w.cutOffs[host] > mostCutOffs {
		w.fail(fmt.Errorf("the run can make no progress at time %v: %w, and host %q has cut transfers off %d times in a row",
			w.run.Now(), ErrFailsTooOften, w.run.Host(host).Name, mostCutOffs))
	}
}

// look follows each instant at which the calendar had entries.
func (w *watchdog) look() {
	w.lookAtTransfers()
	w.lookAtLaunches()
	if w.attempts.anyRunning() || !math.IsInf(w.arrivals.next(), 1) {
		w.idle = 0
		return
	}
	if w.vms.OnlyWait() { // while others may keep restarting
		if w.waits++; w.waits > mostWaits {
			w.vms.GiveUp()
			w.waits = 0
		}
	}
	if w.idle++; w.idle%mostIdleWhenDoomed == 0 && !w.hasLimit && w.anyDoomed() {
		w.fail(w.stuck())
	}
}

func (w *watchdog) lookAtLaunches() {
	d := w.attempts.dispatcher
	if d.interrupted && !w.attempts.anyRunning() {
		w.launches++
	}
	d.interrupted = false
	if w.launches > mostFutile {
		w.fail(fmt.Errorf("the run can make no progress at time %v: %w, and have taken tasks back %d times in a row before dispatch was over", w.run.Now(), ErrFailsTooOften, mostFutile))
	}
}

func (w *watchdog) lookAtTransfers() {
	delivered, cancelled := w.transfers.Counts()
	refetched, unawaited := w.catalog.Inconclusive()
	delivered, cancelled = delivered-refetched-w.mover.Rewrites(), cancelled-unawaited
	if delivered > w.delivered {
		w.cutOffs = nil
	}
	mayBeLostAgain := w.losesData && w.lifecycle.anyOpen()
	if delivered > w.delivered && mayBeLostAgain {
		w.lost++
	}
	if w.lifecycle.settled > w.settled || delivered > w.delivered && !mayBeLostAgain {
		w.futile, w.stall = 0, ""
	} else if cancelled > w.cancelled {
		w.futile++
	}
	w.settled, w.delivered, w.cancelled = w.lifecycle.settled, delivered, cancelled
	if w.futile > mostFutile && w.stall != "" {
		w.fail(fmt.Errorf("the run can make no progress at time %v: %s", w.run.Now(), w.stall))
	} else if w.futile > mostFutile {
		w.fail(fmt.Errorf("the run can make no progress at time %v: %w, and have cut transfers off %d times in a row", w.run.Now(), ErrFailsTooOften, mostFutile))
	}
}

// await keeps a run alive that has come to a halt, and reports whether anything more can happen.
func (w *watchdog) await() bool {
	w.waits++
	if w.stall == "" {
		w.stall = w.transfers.Stuck()
	}
	anyWaits := w.lifecycle.anyOpen() || w.graph.Open() > 0 || w.traffic.AnyOpen() || len(w.run.PendingVMs()) > 0
	return anyWaits && w.waits <= mostWaits && w.calendar.Await() || w.vms.GiveUp()
}

// vmsWaitInVain reports whether, in a run at a halt, VMs wait that no later turn of the broker could place.
func (w *watchdog) vmsWaitInVain() bool {
	return len(w.run.PendingVMs()) > 0 && !w.calendar.AnyHope() && w.vms.NoneCanFindRoom(w.failures.Lost())
}

// stallsInVain reports whether a broker has been woken long enough to take back what waits for a stuck transfer.
func (w *watchdog) stallsInVain() bool {
	if w.transfers.AnyStuck() {
		w.alarms++
	}
	return w.alarms > mostWaits
}

// anyDoomed reports whether a ready task needs a host that is down for good.
func (w *watchdog) anyDoomed() bool {
	lost := w.failures.Lost()
	if len(lost) == 0 {
		return false
	}
	for t := range w.run.OpenTasks() {
		if t.State() == entities.Ready && w.run.NeedsOneOf(t, lost) {
			return true
		}
	}
	return false
}

// stuck describes a run that has work left and can make no progress. It names first the tasks that others may be waiting for.
func (w *watchdog) stuck() error {
	const mostNamed = 5
	var byRank [4][]string
	open := 0
	for t := range w.run.OpenTasks() {
		open++
		if rank := w.rank(w.tasks.of(t)); len(byRank[rank]) < mostNamed {
			byRank[rank] = append(byRank[rank], fmt.Sprintf("task %q %s", t.Name(), w.obstacle(w.tasks.of(t))))
		}
	}
	named := slices.Concat(byRank[:]...)
	named = named[:min(len(named), mostNamed)]
	if more := open - len(named); more > 0 {
		named = append(named, fmt.Sprintf("and %d more", more))
	}
	if job, isHeld := w.catalog.FirstHeld(); isHeld {
		named = append(named, job)
	}
	if w.transfers.AnyStuck() {
		named = slices.Insert(named, 0, w.transfers.Stuck())
	}
	if file, isStranded := w.mover.Stranded(); isStranded {
		named = slices.Insert(named, 0, file)
	} else if len(named) == 0 {
		named = []string{"a transfer or a copy would end beyond the largest time there is"}
	}
	full, isFull := w.mover.FullStore()
	if isFull {
		named = slices.Insert(named, 0, full)
	}
	err := fmt.Errorf("the run can make no progress at time %v: %s", w.run.Now(), strings.Join(named, "; "))
	if isFull {
		return &data.NoRoomError{Cause: err}
	} else if w.lost > mostFutile {
		return fmt.Errorf("%w; %w, and lose data each time they have come", err, ErrFailsTooOften)
	}
	return err
}

func (w *watchdog) rank(t *task) int {
	switch isWaiting := t.State() == entities.Waiting; {
	case (!isWaiting || t.NeedsPlace()) && w.needsRepair(t): // a broker may hold its whole job back
		return 0
	case !isWaiting && (t.attempts == nil || t.attempts.isRunning()): // it is held up by more than other steps
		return 1
	case !isWaiting:
		return 2
	default:
		return 3
	}
}

func (w *watchdog) needsRepair(t *task) bool {
	if t.attempts == nil {
		return !w.run.FitsUp(t.Task)
	}
	return waitsForRepair(w.run, t.attempts)
}

func (w *watchdog) obstacle(t *task) string {
	a := t.attempts
	switch {
	case t.State() == entities.Waiting && t.NeedsPlace() && w.needsRepair(t):
		return fmt.Sprintf("waits for task %q, and needs hosts that are down", openParent(t))
	case t.State() == entities.Waiting:
		return fmt.Sprintf("waits for task %q", openParent(t))
	case a == nil && w.needsRepair(t):
		return "is ready, but needs hosts that are down"
	case a == nil:
		return fmt.Sprintf("is ready and waits for broker %s to place it", w.brokerName)
	}
	host := w.run.Host(a.Lead()).Name
	if w.needsRepair(t) {
		return fmt.Sprintf("waits on host %q, but needs hosts that are down", host)
	} else if a.isRunning() {
		return fmt.Sprintf("would end on host %q beyond the largest time there is", host)
	} else if input, isMissing := w.attempts.missing(a); isMissing {
		return fmt.Sprintf("waits for %s to reach host %q", input, host)
	} else if a.Blocked() {
		return fmt.Sprintf("waits on host %q for an earlier step of its plan", host)
	}
	return fmt.Sprintf("waits for room on host %q", host)
}

func openParent(t *task) string {
	for _, d := range t.Inputs() {
		if parent := t.Job().Task(d.Parent); !parent.State().Ended() {
			return parent.Name()
		}
	}
	return ""
}
