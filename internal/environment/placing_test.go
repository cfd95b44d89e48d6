package environment_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/brokertest"
	"github.com/gridloom/gridloom/internal/environment"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep/trial"
	"github.com/gridloom/gridloom/traces"
)

// A hostChoice is an observation by field and row, and its mask.
type hostChoice struct {
	fields map[string][][]float32
	mask   []bool
	now    float64
}

// A hostPicker makes the policy of one run.
type hostPicker func(*brokers.Env) func(hostChoice) int

// anyAction also picks those that are illegal, or no action at all.
func anyAction(env *brokers.Env) func(hostChoice) int {
	random := env.Rand("policy")
	return func(c hostChoice) int { return random.IntN(len(c.mask)+2) - 1 }
}

// leastInColumn picks the first legal host with the least of a column times a sign.
func leastInColumn(column int, sign float32) hostPicker {
	return func(*brokers.Env) func(hostChoice) int {
		return func(c hostChoice) int {
			best, hosts := -1, c.fields["hosts"]
			for i, row := range hosts {
				if row[0] == 1 && (best < 0 || sign*row[column] < sign*hosts[best][column]) {
					best = i
				}
			}
			return best
		}
	}
}

var firstLegalHost = leastInColumn(0, 1)

func splitFields(spaces environment.Spaces, observation []float32, mask []bool) (hostChoice, error) {
	c := hostChoice{fields: map[string][][]float32{}, mask: slices.Clone(mask)}
	for _, field := range spaces.Fields {
		size := environment.Spaces{Fields: []environment.Field{field}}.Size()
		if i := slices.IndexFunc(observation[:size], func(x float32) bool { return !(x >= field.Low && x <= field.High) }); i >= 0 {
			return c, fmt.Errorf("figure %d of %s is %v", i, field.Name, observation[i])
		}
		c.fields[field.Name] = slices.Collect(slices.Chunk(slices.Clone(observation[:size]), field.Shape[len(field.Shape)-1]))
		observation = observation[size:]
	}
	if !slices.Contains(mask, true) || !slices.EqualFunc(mask, c.fields["hosts"], func(legal bool, row []float32) bool { return legal == (row[0] == 1) }) {
		return c, errors.New("the mask is empty, or is not column 0 of the hosts")
	}
	return c, nil
}

// A placingAgent is a broker of an environment and a policy, which checks each observation.
type placingAgent struct {
	name, options string
	pick          hostPicker
}

func (a placingAgent) build(env *brokers.Env) (environment.Environment, error) {
	options, err := config.ParseValue("{"+a.options+"}", input.Position{})
	if err != nil {
		return nil, err
	}
	maker, err := environment.Find(a.name, options)
	if err != nil {
		return nil, err
	}
	return maker(env)
}

// definition tells made of each environment, and has the function that it returns see each choice.
func (a placingAgent) definition(made func(environment.Environment) func(hostChoice)) brokers.Definition {
	return brokers.Define("agent", "Follows a policy.", func(_ struct{}, env *brokers.Env) (brokers.Broker, error) {
		e, err := a.build(env)
		if err != nil {
			return nil, err
		}
		spaces, pick, see := e.Spaces(), a.pick(env), made(e)
		return brokers.Func(func(view *brokers.View) error {
			return environment.Broker(e, func(observation []float32, mask []bool) (int, error) {
				c, err := splitFields(spaces, observation, mask)
				c.now = view.Now()
				see(c)
				return pick(c), err
			}).Decide(view)
		}), nil
	})
}

// A placingEpisode is a run, each choice, and the return before each choice and at the end.
type placingEpisode struct {
	traces.Run
	tasks   []traces.Task
	stays   []traces.VM
	choices []hostChoice
	returns []float64
}

func (e placingEpisode) total() float64 { return e.returns[len(e.returns)-1] }

// play runs a scenario under the agent, unless that names another broker.
func (a placingAgent) play(source scenario.Source, others ...brokers.Definition) (episode placingEpisode, _ error) {
	judge := environment.Judge{Return: func(float64) float64 { return 0 }}
	catalog, err := scenario.NewCatalog(append(others, a.definition(func(e environment.Environment) func(hostChoice) {
		judge = e.Judge()
		return func(c hostChoice) {
			episode.choices, episode.returns = append(episode.choices, c), append(episode.returns, judge.Return(c.now))
		}
	})))
	if err != nil {
		return episode, err
	}
	if source.Broker == "" {
		source.Broker = "agent"
	}
	resolver := scenario.NewResolver(catalog, nil)
	document, err := resolver.Load(source)
	if err != nil {
		return episode, err
	}
	point, err := resolver.Single(document)
	if err != nil {
		return episode, err
	}
	t, err := trial.New(resolver, point)
	if err != nil {
		return episode, err
	}
	var detail traces.Detail
	episode.Run, err = t.Run(context.Background(), detail.Sink(), judge.Observer)
	episode.tasks, episode.stays, episode.returns = detail.Tasks, detail.VMs, append(episode.returns, judge.Return(episode.Makespan))
	return episode, err
}

func (a placingAgent) mustPlay(t *testing.T, text string) placingEpisode {
	t.Helper()
	episode, err := a.play(scenario.Source{Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return episode
}

// expectTwin fails unless every task and VM runs where and when it does under another broker.
func (a placingAgent) expectTwin(t *testing.T, text, broker string, others ...brokers.Definition) {
	t.Helper()
	for seed := range int64(5) {
		var stories [2][]string
		for i, name := range []string{"agent", broker} {
			e, err := a.play(scenario.Source{Text: text, Broker: name, Seed: &seed}, others...)
			if err != nil {
				t.Fatal(err)
			}
			for _, task := range e.tasks {
				task.PlannedStart, task.PlannedFinish = nil, nil
				stories[i] = append(stories[i], asJSON(t, task))
			}
			for _, stay := range e.stays {
				stories[i] = append(stories[i], asJSON(t, stay))
			}
			stories[i] = append(stories[i], asJSON(t, e.Energy))
			slices.Sort(stories[i])
		}
		if diff := cmp.Diff(stories[1], stories[0]); diff != "" || len(stories[0]) < 10 {
			t.Fatalf("seed %d, %d rows (-%s +agent):\n%s", seed, len(stories[0]), broker, diff)
		}
	}
}

func asJSON(t *testing.T, row any) string {
	t.Helper()
	text, err := json.Marshal(row)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func expectFigures(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-6, 0)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestAnyChoiceOfHostsConforms(t *testing.T) {
	for i, a := range []placingAgent{
		{"workflow", "", anyAction},
		{"workflow", "tasks: 3, hosts: 2, order: ready", anyAction},
		{"placement", "", anyAction},
		{"placement", "hosts: 2, wait: false, overcommit_cpu: false", anyAction},
	} {
		t.Run(a.name+" "+a.options, func(t *testing.T) {
			blind := func(environment.Environment) func(hostChoice) { return func(hostChoice) {} }
			brokertest.Config{Scenarios: 150, Seed: int64(i)}.Check(t, a.definition(blind))
		})
	}
}

// The scenarios of package experiment have every feature of the model between them.
func TestPlacingReturnsAreFiguresOfTheRun(t *testing.T) {
	files, err := filepath.Glob("../../experiment/testdata/*/*.yaml")
	if err != nil {
		t.Fatal(err)
	}
	response := func(r traces.Run) (float64, bool) {
		if r.MeanResponseTime == nil || *r.Jobs != *r.JobsDone {
			return 0, false
		}
		return -float64(*r.Jobs) * *r.MeanResponseTime, true
	}
	for _, c := range []struct {
		name, options string
		want          func(traces.Run) (figure float64, applies bool)
	}{
		{"workflow", "", func(r traces.Run) (float64, bool) { return -r.Makespan, true }},
		{"workflow", "objective: response_time", response},
		{"placement", "objective: response_time", response},
		{"placement", "objective: energy", func(r traces.Run) (float64, bool) { return -*r.Energy, true }},
		{"placement", "objective: gpu_utilization, wait: false", func(r traces.Run) (float64, bool) { return r.Own["gpu_utilization"], true }},
		{"placement", "objective: rejected, wait: false", func(r traces.Run) (float64, bool) {
			if r.VMs != nil {
				return -float64(*r.VMsRejected), true
			}
			return float64(r.TasksDone - r.Tasks), true
		}},
	} {
		compared := 0
		for _, file := range files {
			source := scenario.Source{File: file, Warmup: "0"}
			e, err := placingAgent{c.name, c.options, anyAction}.play(source)
			if err != nil {
				source.Broker = "olb"
				if !strings.Contains(err.Error(), "choose another objective") {
					if _, theirs := (placingAgent{}).play(source); theirs == nil {
						t.Errorf("%s {%s} fails where olb does not: %v", c.name, c.options, err)
					}
				}
				continue
			}
			want, applies := c.want(e.Run)
			if applies && want != 0 {
				compared++
			}
			if applies && !(math.Abs(e.total()-want) <= 1e-9*math.Abs(want)) || slices.ContainsFunc(e.returns, func(x float64) bool { return math.IsNaN(x - x) }) {
				t.Errorf("%s {%s} on %s has the returns %v, want finite ones up to %v", c.name, c.options, file, e.returns, want)
			}
		}
		if compared < 5 {
			t.Errorf("%s {%s} has a figure in only %d scenarios", c.name, c.options, compared)
		}
	}
}
