package experiment_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/base/null"
)

// errorsOfFaults has one worker make two runs, whose brokers each call a function, and returns their errors.
func errorsOfFaults(t *testing.T, timeout time.Duration, first, second func()) (messages []string) {
	t.Helper()
	faulty := brokers.Define("faulty", "", func(p struct{ Fault int }, env *brokers.Env) (brokers.Broker, error) {
		[]func(){first, second}[p.Fault]()
		return env.Broker("round-robin")
	})
	result := sweepOf(t, oneTask+"broker: faulty\nsweep: {broker.fault: [0, 1]}",
		experiment.SweepOptions{Brokers: []brokers.Definition{faulty}, Jobs: 1, Timeout: timeout})
	for _, run := range collect(t, result.Runs()) {
		messages = append(messages, null.OrZero(run.Error))
	}
	return messages
}

func TestASweepGoesOnAfterABrokerEndsItsGoroutine(t *testing.T) {
	got := errorsOfFaults(t, 0, runtime.Goexit, func() {})
	if !slices.Equal(got, []string{"the broker ended its goroutine", ""}) {
		t.Errorf("the runs' errors are %q", got)
	}
}

func TestARunThatReturnsAfterItWasGivenUpHasOneRow(t *testing.T) {
	release := make(chan struct{})
	got := errorsOfFaults(t, time.Millisecond, func() { <-release }, func() { close(release) })
	if len(got) != 2 || !strings.HasPrefix(got[0], "timed out") { // the second may time out too
		t.Errorf("the runs' errors are %q", got)
	}
}
