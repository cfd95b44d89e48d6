package simulation_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/simulation"
)

type closer struct {
	brokers.Func
	close func() error
}

func (c closer) Close() error { return c.close() }

func TestNestedBrokersAreClosedOnceHoweverTheRunEnds(t *testing.T) {
	for end, want := range map[string]string{
		"well": "^<nil>$", "error": "no good", "panic": "oops", "cancelled": "canceled", "refused": "will not do",
		"constructor panics": "oops", "close fails": "as it was closed: stuck", "close panics": "as it was closed: .*oops", "no folder": "cannot write|file",
	} {
		t.Run(end, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var closed []string
			inner := brokers.Define("inner", "", func(struct{}, *brokers.Env) (brokers.Broker, error) {
				return closer{assignAll, func() error { closed = append(closed, "inner"); return nil }}, nil
			})
			outer := brokers.Define("outer", "", func(_ struct{}, env *brokers.Env) (brokers.Broker, error) {
				base := must(env.Broker("inner"))
				env.OnEnd(func() error {
					switch closed = append(closed, "outer"); end {
					case "close fails":
						return errors.New("stuck")
					case "close panics":
						panic("oops")
					}
					return nil
				})
				switch end {
				case "refused":
					return nil, errors.New("will not do")
				case "constructor panics":
					panic("oops")
				}
				return brokers.Func(func(view *brokers.View) error {
					switch end {
					case "error":
						return errors.New("no good")
					case "panic":
						panic("oops")
					case "cancelled":
						cancel()
						view.StopIfCancelled()
					}
					return base.Decide(view)
				}), nil
			})
			options := experiment.Options{Brokers: []brokers.Definition{inner, outer}}
			if end == "no folder" {
				options.Out = "close_test.go"
			}
			_, err := experiment.Run(ctx, experiment.Scenario{Text: "{platform: {hosts: [{name: h}]}, workload: {tasks: [{id: a, work: 1}]}, broker: outer}"}, options)
			if end != "well" || err != nil {
				wantError(t, err, want)
			}
			if got := strings.Join(closed, " "); got != "outer inner" {
				t.Errorf("closed: %s", got)
			}
		})
	}
}

func TestAGivenBrokerIsClosedOnce(t *testing.T) {
	for name, use := range map[string]func(simulation.Config){
		"run": func(c simulation.Config) { must(simulation.Run(t.Context(), c)) },
		"given up": func(c simulation.Config) {
			s := must(simulation.New(t.Context(), c))
			s.Next()
			_, _ = s.Close(), s.Close()
		},
		"refused": func(c simulation.Config) { c.Platform = nil; _, _ = simulation.New(t.Context(), c) },
	} {
		config, times := study(), 0
		config.Broker = closer{assignAll, func() error { times++; return nil }}
		use(config)
		if times != 1 {
			t.Errorf("%s: it was closed %d times", name, times)
		}
	}
}

// A broker that returns one that it has built has not opened a second thing.
func TestABrokerThatIsPassedOnIsClosedOnce(t *testing.T) {
	config, times := study(), 0
	config.BrokerName, config.Brokers = "outer", []brokers.Definition{
		brokers.Define("outer", "", func(_ struct{}, env *brokers.Env) (brokers.Broker, error) { return env.Broker("inner") }),
		brokers.Define("inner", "", func(struct{}, *brokers.Env) (brokers.Broker, error) {
			return closer{assignAll, func() error { times++; return nil }}, nil
		}),
	}
	must(simulation.Run(t.Context(), config))
	if times != 1 {
		t.Errorf("it was closed %d times", times)
	}
}

func TestWhatIsOpenedDuringTheRunIsClosed(t *testing.T) {
	config, opened := study(), 0
	config.BrokerName, config.Brokers = "late", []brokers.Definition{
		brokers.Define("late", "", func(_ struct{}, env *brokers.Env) (brokers.Broker, error) {
			return brokers.Func(func(view *brokers.View) error {
				opened++
				env.OnEnd(func() error { opened--; return nil })
				return assignAll(view)
			}), nil
		}),
	}
	must(simulation.Run(t.Context(), config))
	if opened != 0 {
		t.Errorf("%d things are still open", opened)
	}
}
