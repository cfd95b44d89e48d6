// Package gym steps several environments of one scenario side by side, for a learner in another process.
package gym

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/environment"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/simulation"
	"github.com/gridloom/gridloom/traces"
)

// Config describes the environments.
type Config struct {
	Environment string
	Source      scenario.Source // its settings may include the environment's options
	Envs        int
	Jobs        int     // in an episode; 0 leaves it to the workload
	Split       string  // train or test
	TestShare   float64 // the last part of a log
}

const mostEnvs = 1 << 16

func (c *Config) check() error {
	switch at := (input.Position{}); {
	case c.Envs < 1 || c.Envs > mostEnvs:
		return at.Errorf("the number of environments must be from 1 to %d", mostEnvs)
	case c.Jobs < 0:
		return at.Errorf("jobs must not be negative")
	case !(c.TestShare >= 0 && c.TestShare <= 1):
		return at.Errorf("test_share must be from 0 to 1")
	case c.Split != "train" && c.Split != "test":
		return at.Locate(input.Unknown("split", c.Split, []string{"train", "test"}))
	}
	return nil
}

// A gym is the environments, and the outcome of their last step.
type gym struct {
	*instances
	maker  environment.Maker
	spaces environment.Spaces
	merger merger
	envs   []envState

	isTest, placesVMs bool

	rewards               []float64
	observations          []float32
	masks                 []bool
	terminated, truncated []bool
	news                  []news
}

// An envState is one environment, which has one episode after another.
type envState struct {
	episode  *episode // or nil, if the next step is to begin one
	instance instance
	random   *rand.Rand // of training instances
	nextTest uint64
}

// news tells that an episode has begun or, with a summary, that it has ended.
type news struct {
	Env      int             `json:"env"`
	Instance map[string]any  `json:"instance"`
	Summary  json.RawMessage `json:"summary,omitempty"`
}

func open(ctx context.Context, resolver *scenario.Resolver, c *Config) (g *gym, err error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	document, err := resolver.Load(c.Source)
	if err != nil {
		return nil, err
	}
	// In a file an option stays an unknown key, as no sweep could run that file, and no policy would learn of the option.
	keys := slices.DeleteFunc(slices.Clone(environment.Options(c.Environment)), func(key string) bool {
		return !slices.ContainsFunc(c.Source.Set, func(setting string) bool { return strings.HasPrefix(setting, key+"=") })
	})
	options := &config.Node{Kind: config.Map}
	for _, key := range keys {
		if value := document.Get(key); value != nil {
			options = options.With(key, value)
		}
	}
	g = &gym{isTest: c.Split == "test", envs: make([]envState, c.Envs)}
	if g.maker, err = environment.Find(c.Environment, options); err != nil {
		return nil, err
	} else if g.instances, err = newInstances(resolver, document.Without(keys...), c); err != nil {
		return nil, explain(err, resolver, c)
	}
	for i := range g.envs {
		g.seed(i, uint64(i))
	}
	sample, err := g.begin(ctx, g.draw(&envState{random: rand.New(rand.NewPCG(0, 0))}))
	if err != nil {
		return nil, err
	}
	g.spaces, g.placesVMs = sample.environment.Spaces(), sample.placesVMs
	g.rewards, g.terminated, g.truncated = make([]float64, c.Envs), make([]bool, c.Envs), make([]bool, c.Envs)
	g.observations, g.masks = make([]float32, c.Envs*g.spaces.Size()), make([]bool, c.Envs*g.spaces.Actions)
	return g, sample.close()
}

// explain returns a better error if a setting is unknown, as the scenario's cannot suggest an option.
func explain(err error, resolver *scenario.Resolver, c *Config) error {
	known := slices.Concat(environment.Options(c.Environment), []string{"jobs", "split", "test_share", "scenario"})
	known = append(known, slices.Sorted(maps.Keys(resolver.JSONSchema().Properties))...)
	for _, setting := range c.Source.Set {
		if key := setting[:strings.IndexAny(setting, ".=")]; !slices.Contains(known, key) {
			return input.Position{}.Errorf("%w (the options of %s are %s)", input.Unknown("keyword", key, known), c.Environment, strings.Join(environment.Options(c.Environment), ", "))
		}
	}
	return err
}

// seed starts an environment's series of instances over.
func (g *gym) seed(env int, seed uint64) {
	g.envs[env].random, g.envs[env].nextTest = scenario.RunKey(int64(seed), 0).Named("instances").Rand(), seed
}

// draw returns the next of that series. Environments with consecutive seeds share the test instances out.
func (g *gym) draw(s *envState) instance {
	if !g.isTest {
		return g.forTraining(s.random)
	}
	number := s.nextTest
	s.nextTest += uint64(len(g.envs))
	return g.forTest(number)
}

func (g *gym) begin(ctx context.Context, i instance) (*episode, error) {
	setup, err := g.setup(i)
	if err != nil {
		return nil, err
	}
	return begin(ctx, g.resolver, setup, g.maker, &g.merger)
}

// reset begins an environment's next episode.
func (g *gym) reset(ctx context.Context, env int) (err error) {
	s := &g.envs[env]
	s.leave()
	s.instance = g.draw(s)
	if s.episode, err = g.begin(ctx, s.instance); err != nil {
		s.episode = nil
		return err
	} else if !reflect.DeepEqual(s.episode.environment.Spaces(), g.spaces) {
		return input.Position{}.Errorf("its platform has another number of hosts than the first, and so other spaces")
	}
	s.episode.advance()
	g.rewards[env], g.terminated[env], g.truncated[env] = 0, false, false
	g.observe(env)
	g.news = append(g.news, news{Env: env, Instance: g.describe(s.instance)})
	return nil
}

// step makes an environment's choice, or if its episode has ended, begins the next.
func (g *gym) step(ctx context.Context, env, action int) error {
	s := &g.envs[env]
	if s.episode == nil {
		return g.reset(ctx, env)
	}
	reward, result, err := s.episode.step(action)
	if err != nil {
		return err
	}
	g.rewards[env] = reward
	if result == nil || !s.episode.truncated { // the last choice is the best guess of what would have come
		g.observe(env)
	}
	if result == nil {
		return nil
	}
	g.terminated[env], g.truncated[env] = !s.episode.truncated, s.episode.truncated
	summary, err := summarize(result)
	g.news, s.episode = append(g.news, news{env, g.describe(s.instance), summary}), nil
	return err
}

func (g *gym) observe(env int) {
	size, actions := len(g.observations)/len(g.envs), g.spaces.Actions
	g.envs[env].episode.observe(g.observations[env*size:][:size], g.masks[env*actions:][:actions])
}

func (g *gym) describe(i instance) map[string]any {
	settings := g.settings(i)
	maps.Copy(settings, g.shared)
	return settings
}

// blame says in which instance an environment has failed.
func (g *gym) blame(env int, err error) error {
	settings, _ := json.Marshal(g.describe(g.envs[env].instance)) // which has only numbers and booleans
	return fmt.Errorf("in the instance %s: %w", settings, err)
}

func (s *envState) leave() {
	if s.episode != nil {
		_ = s.episode.close() // it has no result that an error could spoil
	}
	s.episode = nil
}

// summarize returns a run's figures as one object, without the times on the wall clock, so that a seed always gives the same.
func summarize(result *simulation.Result) (json.RawMessage, error) {
	return json.Marshal(struct {
		*traces.Metrics
		Plan     *float64           `json:"plan_seconds,omitempty"`
		Wall     *float64           `json:"wall_seconds,omitempty"`
		Own      map[string]float64 `json:"own,omitempty"`
		Warnings []traces.Warning   `json:"warnings"`
	}{Metrics: &result.Metrics, Own: result.Own, Warnings: result.Warnings})
}
