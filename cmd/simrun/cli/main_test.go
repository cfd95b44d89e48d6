package cli_test

import (
	"errors"
	"log"
	"math"
	"os"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/cmd/simrun/cli"
	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/testkit/testprogram"
	"github.com/gridloom/gridloom/traces"
	"github.com/gridloom/gridloom/units"
)

// TestMain puts programs on the PATH: simrun; measured, a user's simrun with metrics; ownrun, one with
// a broker that can be told to misbehave; serve, which has such a broker for --program; and wildrun and hungry, for the page.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"simrun":   func() { cli.Main() },
		"serve":    func() { testprogram.Serve(os.Args[1:]) },
		"measured": func() { cli.Main(define.Metric(earlyShare), define.Metric(longestQueueing)) },
		"hungry":   hungryProgram,
		"wildrun":  wildRun,
		"ownrun": func() {
			own := brokers.Define("own", "Misbehaves on request.", newOwn)
			cli.Main(own, brokers.Define("narrow", "", newOwn).Refusing(entities.MultiCore))
		},
	})
}

func TestScripts(t *testing.T) { testscript.Run(t, testscript.Params{Dir: "testdata"}) }

type ownParams struct {
	Fault     string        `default:"none" choices:"none,err,panic,idle,spin,recurse,exit" doc:"what goes wrong"`
	ThinkTime units.Seconds `doc:"of real time, at the start of a run"`
	Base      string        `default:"round-robin"`
	Knob      int           `default:"1" min:"1"`
	Bold      bool
}

func newOwn(p ownParams, env *brokers.Env) (brokers.Broker, error) {
	base, err := env.Broker(p.Base)
	time.Sleep(time.Duration(float64(p.ThinkTime) * float64(time.Second)))
	return brokers.Func(func(view *brokers.View) error {
		switch p.Fault {
		case "err":
			return errors.New("no good")
		case "panic":
			panic("oops")
		case "idle":
			return nil
		case "spin":
			for view.NumHosts() > 0 { //nolint:revive // it is meant never to end
			}
		case "recurse":
			log.Print(recurse(0))
		case "exit":
			log.Fatal("goodbye")
		}
		return base.Decide(view)
	}), err
}

func recurse(depth int) int {
	if depth < 0 {
		return 0
	}
	return recurse(depth+1) + 1
}

var earlyShare = events.Metric{Name: "early_share", HigherIsBetter: true, Measure: func(on *events.Observer, _ *entities.Platform) events.Figure {
	early := 0.0
	on.TaskEnded = func(e events.TaskEnded) {
		if e.Spec().Name == "cursed" {
			panic("oops")
		} else if e.Time < 5 {
			early++
		}
	}
	return func(m traces.Metrics) float64 { return early / float64(m.Tasks) }
}}

// longestQueueing does not apply if no task waits.
var longestQueueing = events.Metric{Name: "longest_queueing", Unit: "s", Measure: func(on *events.Observer, _ *entities.Platform) events.Figure {
	longest := math.NaN()
	on.AttemptStarted = func(a events.Attempt) {
		if wait := a.Start - a.Ready; wait > 0 && !(wait <= longest) {
			longest = wait
		}
	}
	return func(traces.Metrics) float64 { return longest }
}}
