package brokertest

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/internal/testkit/thorough"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/simulation"
)

var (
	mixed     = flag.Int("mixed", thorough.Cases(1200), "how many scenarios TestFeaturesMeet draws")
	firstDraw = flag.Int("mixed.from", 0, "the number of the first")
	mostKinds = flag.Int("mixed.faults", 1, "after how many kinds of fault it stops")
	diskEvery = flag.Int("mixed.disk", 100, "how many scenarios there are for each that also goes through Parquet, explain and report")
	patience  = flag.Duration("mixed.timeout", time.Minute, "of one run")
)

// stoppedEvery is how many scenarios there are for each that is also run with stops, and with the decisions table.
const stoppedEvery = 4

// MeetWith draws scenarios from the whole catalog, and gives some to one more broker.
func MeetWith(t *testing.T, own brokers.Definition) {
	t.Helper()
	catalog, err := scenario.NewCatalog([]brokers.Definition{own})
	if err != nil {
		t.Fatal(err)
	}
	j := judge{resolver: scenario.NewResolver(catalog, nil), timeout: *patience, repetitions: 1, plansHold: plansHold}
	ends, faults, served := map[string]int{}, map[string]bool{}, map[string]bool{}
	inputs := t.TempDir()
	for i := *firstDraw; i < *firstDraw+*mixed && len(faults) < *mostKinds; i++ {
		folder := ""
		if i%*diskEvery == 0 {
			folder = t.TempDir()
		}
		drawn := drawMixed(catalog, sim.NewKey(0).Named("mixed").Indexed(i).Rand(), inputs)
		end, err := j.meet(t.Context(), drawn, folder)
		if end == verified {
			served[drawn.broker.name] = true
		}
		if ends[end]++; err == nil || faults[kindOf(err)] {
			continue
		}
		kind := kindOf(err)
		faults[kind] = true
		drawn, err = shrink(drawn, err, func(s sample) error {
			if _, err := j.meet(t.Context(), s, folder); err != nil && (kindOf(err) == kind || errors.Is(err, errTimeout)) {
				return err
			}
			return nil
		})
		t.Errorf("scenario %d: %v\n\n%s%s", i, err, drawn.yaml(), drawn.inputFiles())
	}
	for _, end := range slices.Sorted(maps.Keys(ends)) {
		t.Logf("%7d %s", ends[end], end)
	}
	if !t.Failed() && *mixed >= 100 && ends[verified] < *mixed*2/3 {
		t.Errorf("only %d of %d scenarios ran to their end", ends[verified], *mixed)
	}
	for _, entry := range catalog.Brokers {
		if *mixed >= 1000 && !served[entry.Name] {
			t.Errorf("no scenario ran to its end under %s", entry.Name)
		}
	}
}

// plansHold adds to what keeps estimates from being exact the things that only these samples have.
func plansHold(s sample) bool {
	if filepath.IsAbs(s.workloadUse.name) { // a log has walltimes
		return false
	}
	switch s.workloadUse.name {
	case "planetlab-like", "batch-jobs": // VMs, and walltimes
		return false
	case "broadcast", "redistribution": // a plan does not know of the sends of earlier ones
		if valueOf(s.workloadUse.fixed, "jobs") != "1" {
			return false
		}
	}
	return valueOf(s.top, "network") == "ideal" && !has(s.workload, "transfers") && s.hasExactEstimates(false)
}

// withoutCauseOf names what has stopped a run, if that may stop one and the sample has it.
// The sample without it must then get further.
func (s sample) withoutCauseOf(err error) (cause string, eased sample) {
	eased = s.clone()
	stripStores := func(key string) {
		for i, store := range eased.stores {
			eased.stores[i].settings = without(store.settings, key)
		}
	}
	isForGood := func(failure item) bool { return !has(failure.fixed, "repair") }
	switch _, lacksRoute := errors.AsType[*state.NoRouteError](err); {
	case s.failsTooOften(err):
		eased.failures = slices.DeleteFunc(eased.failures, func(failure item) bool { return has(failure.fixed, "mtbf") })
		return "hosts that fail too often", eased
	case s.excuses(err) && !s.couldRefuse(err):
		stripStores("capacity")
		return "a full store", eased
	case lacksRoute && s.mayStrand(err):
		for i, store := range s.stores {
			if has(store.settings, "bandwidth_to") {
				eased.stores[i].set("host", s.hosts[0].name)
			}
		}
		stripStores("bandwidth_to")
		return "a schedule that strands data", eased
	case err != nil && needsLostHosts.MatchString(err.Error()) && slices.ContainsFunc(s.failures, isForGood):
		eased.failures = slices.DeleteFunc(eased.failures, isForGood)
		return "hosts that are down for good", eased
	}
	return "", s
}

// couldRefuse reports whether the workload has a datum that is too large whichever store is chosen.
// The data of matmul exist only once a broker has split it.
func (s sample) couldRefuse(err error) bool {
	return s.workloadUse.name != "matmul" &&
		(strings.Contains(err.Error(), "any store can hold") || len(s.stores) == 1 && strings.Contains(err.Error(), "can hold"))
}

// notARefusal also finds the keys that have been renamed since the draws were written.
var notARefusal = regexp.MustCompile(`panicked|unknown (key|parameter)`)

var needsLostHosts = regexp.MustCompile(`needs hosts that are down|down for good`)

const verified = "verified"

var particulars = regexp.MustCompile(`^broker \S+|"[^"]*"|\d[\d.e+-]*|[;\n](?s:.*)`)

// kindOf returns an error's text without its names and figures.
func kindOf(err error) string { return particulars.ReplaceAllString(err.Error(), "_") }

// meet returns how a sample ends, and an error if it may not end so.
func (j judge) meet(ctx context.Context, s sample, folder string) (end string, _ error) {
	var log decisions.Log
	j.observer = simulation.Logging(&log)
	o, err := j.audit(s)
	if err == nil {
		err = replay(ctx, j.resolver, o, log)
	}
	if err == nil && o.run.Events%stoppedEvery == 0 {
		err = stopOften(ctx, j.resolver, o)
	}
	_, isRefused := errors.AsType[refusal](err)
	switch cause, eased := s.withoutCauseOf(err); {
	case isRefused && input.IsError(err) && !notARefusal.MatchString(err.Error()):
		return "refused", nil
	case cause != "":
		if end, err := j.meet(ctx, eased, folder); err != nil {
			return end, fmt.Errorf("it seems stopped by %s, but without that: %w", cause, err)
		}
		return "stopped by " + cause, nil
	case err == nil && folder != "":
		err = j.throughParquet(ctx, s, o, folder)
	}
	if err != nil {
		return "faulty", err
	}
	return verified, nil
}
