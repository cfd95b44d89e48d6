// Package verify audits a result against its scenario.
//
// It works from the model's rules and the description of the inputs alone, and
// shares no logic with the engine, so that a fault there cannot vouch for itself.
// The rows are not trusted: one that makes no sense is reported and left out.
package verify

import (
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/traces"
)

// Run audits a run that ended, and returns the first few violations of each rule.
// Without detail it checks only that the run's figures are possible.
//
// It takes O(n log n) time in the rows, plus a replay of the network's sharing
// whose cost is bounded.
func Run(setup *scenario.Setup, run traces.Run, detail *traces.Detail) []Violation {
	a := newAudit(setup, &findings{run: &run.RunID, model: traces.Model})
	if err := a.check(&run, detail); err != nil {
		a.report(Accounting, "the workload cannot be read: %v", err)
	} else if detail != nil {
		a.checkUtilizations(run.Own, func(string) bool { return false })
	}
	return a.listed
}

// An audit is what is known of one run. Each check adds to it for the later ones.
type audit struct {
	*findings
	setup *scenario.Setup
	cloud
	dataGrid
	brokerTraits
	links linkChanges
	cut

	hosts       []host
	stores      []store
	deviceNamed map[string]*device
	jobs        []*job
	jobsGiven   int // the first so many are the workload's
	taskNamed   map[taskName]*task
	taskCount   int
	attempts    []*attempt
	preemptions int64
	transfers   []*transfer
	sales       map[*job][]*traces.Sale // in order

	begin, end float64   // first submit and last finish
	upsets     []float64 // when the scenario may have taken a task's place, rising
	losses     []float64 // when any host lost its data, rising

	rates       map[*power.Series]rate
	stepsLeft   int64 // bounds the failures and changes of load that are worked out
	effort      int   // bounds each of the two checks of fair sharing, in visits to a link
	notReplayed int   // transfers that the replay did not reach
}

// spareSteps is how many steps of failures, loads or a tariff are worked out in any run.
const spareSteps = 1 << 20

func newAudit(setup *scenario.Setup, found *findings) *audit {
	a := &audit{findings: found, effort: usualEffort, rates: map[*power.Series]rate{}}
	a.setup, a.links = splitFailures(setup)
	a.readPlatform()
	a.indexFiles()
	return a
}

// spendStep reports whether one more failure or change of load may be worked out. Each was
// an event of the run, so a false time in a row cannot keep the audit busy for ever.
func (a *audit) spendStep() bool {
	if a.stepsLeft--; a.stepsLeft == -1 {
		a.report(Figures, "the run has too few events for the failures and changes of load from %v to %v", a.begin, a.end)
	}
	return a.stepsLeft >= 0
}

// check fails only if the workload cannot be read.
func (a *audit) check(run *traces.Run, detail *traces.Detail) error {
	figures := &run.Metrics
	a.readBroker(run.Broker)
	if err := a.readWorkload(); err != nil {
		return err
	}
	if detail != nil {
		a.readSubmitted(detail.Submitted)
	} else if figures.Tasks > int64(a.taskCount) { // the broker may have added some
		a.taskCount = int(figures.Tasks)
	}
	a.checkPossible(figures)
	a.checkJobsPossible(figures)
	if detail == nil {
		return nil
	}
	a.stepsLeft = spareSteps + max(0, figures.Events)
	a.readTasks(detail.Tasks)
	a.readSales(detail.Sales)
	a.readVMs(detail.VMs)
	a.readTransfers(detail.Transfers)
	a.readReservations()
	a.findSpan()
	a.extendSpan()
	a.extendSpanToLosses(detail.Replicas)
	a.findStop(figures.Makespan, detail)
	a.findOutages()
	a.findLinkOutages()
	a.findUpsets()
	a.findBusyStores()
	a.readFiles(detail)
	a.findPolling(detail.Jobs)

	a.since(choicesOfTags.onlyIf(a.model < choicesOfTags.model && a.needsAnyOfTags()), a.checkOutcomes)
	a.checkDispatch()
	a.checkDistinct()
	a.checkCapacity()
	a.checkPStates(detail.PStates)
	a.checkOutages(detail.Outages)
	a.checkLinkOutages(detail.Outages)
	a.checkCloud()
	a.checkResources()
	a.checkAttempts()

	a.checkListedTransfers()
	a.checkData(a.checkStaging())
	a.checkMoves()
	a.checkFiles()
	a.checkCutoffs()
	a.since(assumedBandwidth.onlyIf(a.setup.BandwidthAssumed), a.checkNetwork)
	a.checkSenders()
	a.findPaidBytes()

	a.checkPower(detail.Power)
	a.since(restingHosts, a.checkRests)
	matchRows(a, Hosts, detail.Hosts, func(row *traces.Host) string { return row.Host }, a.checkHost)
	matchRows(a, Stores, detail.Stores, func(row *traces.Store) string { return row.Store }, a.checkStore)
	a.checkFigures(figures)
	a.checkCloudFigures(figures)
	a.checkFileFigures(figures)
	a.checkJobs(run, detail.Jobs)
	a.checkMarket(figures, detail)
	return nil
}

func (a *audit) checkAttempts() {
	for i := range a.hosts {
		a.findPaces(&a.hosts[i])
	}
	for t := range a.allTasks {
		if len(t.attempts) > 0 {
			a.checkProgress(t)
			a.checkRetries(t)
		}
	}
	for _, at := range a.attempts {
		a.checkFailures(at)
		a.checkEndOfLife(at)
		a.checkReservations(at)
	}
}
