package gym

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/environment"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep/trial"
	"github.com/gridloom/gridloom/traces"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newResolver(own ...brokers.Definition) *scenario.Resolver {
	return scenario.NewResolver(must(scenario.NewCatalog(own)), nil)
}

// queueOn describes one environment queue for training.
func queueOn(text string, set ...string) Config {
	return Config{Environment: "queue", Source: scenario.Source{Text: text, Set: set}, Envs: 1, Split: "train", TestShare: 0.2}
}

func start(t *testing.T, c Config) *gym {
	t.Helper()
	g, err := open(t.Context(), newResolver(), &c)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func firstIn([]float32, []bool) (int, error) { return 0, nil }

func shortestFirst(observation []float32, mask []bool) (best int, _ error) {
	const columns, estimate = 8, 1
	for slot, isLegal := range mask {
		if isLegal && observation[slot*columns+estimate] < observation[best*columns+estimate] {
			best = slot
		}
	}
	return best, nil
}

func atRandom() environment.Policy {
	random := rand.New(rand.NewPCG(1, 1))
	return func(_ []float32, mask []bool) (int, error) { return random.IntN(len(mask)+2) - 1, nil }
}

// A played episode.
type played struct {
	instance map[string]any
	summary  traces.Metrics
	rewards  []float64
	judged   float64 // the judge's own return at the end, before it sees the summary
	isMerged bool
}

func (p played) total() (sum float64) {
	for _, reward := range p.rewards {
		sum += reward
	}
	return sum
}

func play(t *testing.T, g *gym, seed int64, policy environment.Policy) (p played) {
	t.Helper()
	err := g.serve(t.Context(), resetRequest, []int64{seed})
	e := g.envs[0].episode
	p.isMerged = e != nil && e.hostsUsed != nil
	for err == nil && !g.terminated[0] && !g.truncated[0] {
		if !slices.Contains(g.masks, true) || slices.ContainsFunc(g.observations, func(x float32) bool { return !(x >= 0 && x <= 1) }) {
			t.Fatalf("observation %v with the mask %v", g.observations, g.masks)
		}
		err = g.serve(t.Context(), stepRequest, []int64{int64(must(policy(g.observations, g.masks)))})
		p.rewards = append(p.rewards, g.rewards[0])
	}
	if err == nil {
		p.instance, p.judged, err = g.news[0].Instance, e.judge.Return(e.run.Now()), json.Unmarshal(g.news[0].Summary, &p.summary)
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// rerun simulates an instance as simrun run does.
func rerun(t *testing.T, resolver *scenario.Resolver, text, broker string, instance map[string]any) traces.Metrics {
	t.Helper()
	source := scenario.Source{Text: text, Broker: broker}
	for path, value := range instance {
		source.Set = append(source.Set, fmt.Sprint(path, "=", value))
	}
	m := must(must(trial.New(resolver, must(resolver.Single(must(resolver.Load(source)))))).Run(t.Context(), nil)).Metrics
	m.PlanSeconds, m.WallSeconds = 0, 0
	return m
}

func requireSame(t *testing.T, what string, got, want traces.Metrics) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got\n%s, want\n%s", what, must(json.Marshal(got)), must(json.Marshal(want)))
	}
}

func isNear(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(b) }

// writeLog writes so many jobs for 8 processors, of which some outlast their requests.
func writeLog(t *testing.T, jobs int) string {
	t.Helper()
	random, text := rand.New(rand.NewPCG(2, 2)), "; MaxProcs: 8\n"
	for i, submit := 1, 500; i <= jobs; i++ {
		submit += 10 * random.IntN(3)
		cores := 1 + random.IntN(8)
		text += fmt.Sprintf("%d %d -1 %d %d -1 -1 %d %d -1 1 %d -1 -1 -1 -1 -1 -1\n", i, submit, 1+random.IntN(60), cores, cores, 30+random.IntN(60), random.IntN(3))
	}
	path := filepath.Join(t.TempDir(), "log.swf")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func scenarios(t *testing.T) map[string]string {
	const lublin = "workload: lublin:jobs=60,hosts=16\n"
	return map[string]string{
		"plain":     lublin,
		"killed":    "workload: {use: " + writeLog(t, 400) + "}\nnoise: 0.3",
		"failures":  lublin + "failures: [{mtbf: 2d, repair: 2h}]\nrecovery: {retries: 1000}",
		"lost":      lublin + "failures: [{mtbf: 12h, repair: 1h}]\nrecovery: {retries: 1}",
		"rejected":  "workload: lublin:jobs=60,max_cores=128\nplatform: {hosts: [{name: h, count: 4, cores: 4}]}",
		"reserved":  lublin + "reservations: [{id: r, nodes: 8, start: 9h, duration: 5h}]",
		"warm-up":   lublin + "warmup: 10h",
		"workflows": "workload: fork-join:width=6,jobs=5,interval=100\nplatform: {hosts: [{name: h, count: 3}], bandwidth: 1Gbps}",
		"gpus": `platform: {hosts: [{name: g, count: 2, cores: 4, memory: 8, resources: {gpu: 2}, tags: [fast]}, {name: c, cores: 4, memory: 4, speed: 2Gf}]}
workload: {tasks: [{id: a, count: 9, work: 20Gf, resources: {gpu: 1}}, {id: b, count: 9, work: 7Gf, memory: 3, submit: 2},
  {id: c, count: 4, work: 12Gf, cores: 3, needs: [fast], submit: 3}, {id: d, count: 5, work: 3Gf, resources: {gpu: 0.5}, submit: 4}]}`,
	}
}

func TestSimplePoliciesAreTheirBrokers(t *testing.T) {
	for _, c := range []struct {
		broker  string
		policy  environment.Policy
		options []string
	}{
		{"fcfs", firstIn, []string{"slots=4"}},
		{"sjf", shortestFirst, []string{"slots=4"}},
		{"easy", firstIn, []string{"backfill=true", "show=oldest"}},
		{"priority:order=shortest,hold=true", shortestFirst, []string{"hold=true", "show=shortest", "slots=2"}},
	} {
		for name, text := range scenarios(t) {
			g := start(t, queueOn(text, c.options...))
			resolver := newResolver(brokers.Define("policy", "", func(_ struct{}, env *brokers.Env) (brokers.Broker, error) {
				return environment.Broker(must(g.maker(env)), c.policy), nil
			}))
			for seed := range int64(2) {
				p := play(t, g, seed, c.policy)
				want := rerun(t, resolver, text, c.broker, p.instance)
				requireSame(t, name+", stepped as "+c.broker, p.summary, want)
				requireSame(t, name+", as the broker "+c.broker, rerun(t, resolver, text, "policy", p.instance), want)
			}
		}
	}
}

func TestRewardsAddUpToTheObjective(t *testing.T) {
	for name, text := range scenarios(t) {
		for objective, figure := range map[string]func(traces.Metrics) *float64{
			"mean_bounded_slowdown": func(m traces.Metrics) *float64 { return m.MeanBoundedSlowdown },
			"mean_wait":             func(m traces.Metrics) *float64 { return m.MeanWait },
			"mean_turnaround":       func(m traces.Metrics) *float64 { return m.MeanTurnaround },
		} {
			p := play(t, start(t, queueOn(text, "objective="+objective)), 1, atRandom())
			want, m := -*figure(p.summary), p.summary
			share := 1.0 // of the tasks, that the summary counts
			if name == "rejected" {
				share = float64(m.TasksDone) / float64(m.Tasks)
			}
			if !isNear(p.total(), want) || !isNear(p.judged, want*share) {
				t.Errorf("%s: the rewards add up to %v, and the charges to %v; %s is %v", name, p.total(), p.judged, objective, -want)
			}
			if losesTasks := slices.Contains([]string{"killed", "lost", "rejected"}, name); losesTasks != (m.TasksDone < m.Tasks) || name == "failures" && m.AttemptsFailed == 0 {
				t.Errorf("%s is not what its name says: %s", name, must(json.Marshal(m)))
			}
		}
	}
}

const threeJobs = `
platform: {hosts: [{name: h, cores: 4, memory: 8, speed: 1}]}
workload: {tasks: [{id: a, work: 20, walltime: 99, cores: 4}, {id: b, work: 40, cores: 3, memory: 2}, {id: c, work: 5, cores: 2}]}
`

// The picks are a at 0 and b at 20. Then c is alone, and runs from 60. The slowdowns are 1, 60/40 and 65/10.
func TestObservationsAndRewardsOfThreeJobs(t *testing.T) {
	g := start(t, queueOn(threeJobs, "slots=3"))
	log := func(seconds float64) float32 { return float32(math.Log10(1+seconds) / 7) }
	for i, want := range [][]float32{
		{0, log(99), 1, 0, 1, 1, 0.5, 0, 0, log(40), 0.75, 0.25, 1, 1, 0.5, 0, 0, log(5), 0.5, 0, 1, 1, 0.5, 0},
		{log(20), log(40), 0.75, 0.25, 1, 1, 0.4, 0, log(20), log(5), 0.5, 0, 1, 1, 0.4, 0, 23: 0},
	} {
		if err := g.step(t.Context(), 0, 0); err != nil || !slices.Equal(g.observations, want) || !slices.Equal(g.masks, []bool{true, true, i == 0}) {
			t.Errorf("observation %d is %v with the mask %v and the error %v, want %v", i, g.observations, g.masks, err, want)
		}
	}
	if got := play(t, g, 0, firstIn).rewards; len(got) != 2 || !isNear(got[0], -(1+20.0/40+20.0/10)/3) || !isNear(got[1], -(1+4.5)/3) {
		t.Errorf("the rewards are %v", got)
	}
}

// At 30, a is done, b has waited for 20 s and c for 30 s. The summary knows only a.
func TestUntilTruncatesAndRefundsNothing(t *testing.T) {
	g := start(t, queueOn(threeJobs+"until: 30"))
	p := play(t, g, 0, firstIn)
	if !g.truncated[0] || g.terminated[0] || !isNear(p.total(), -(1+20.0/40+30.0/10)/3) || *p.summary.MeanBoundedSlowdown != 1 || g.observations[0] == 0 {
		t.Errorf("truncated %v, terminated %v, rewards %v, observation %v", g.truncated, g.terminated, p.rewards, g.observations)
	}
}

func TestAnEpisodeWithoutAChoiceTakesOneStep(t *testing.T) {
	g := start(t, queueOn("workload: {tasks: [{id: a, work: 1Gf}]}"))
	if p := play(t, g, 0, firstIn); !slices.Equal(p.rewards, []float64{-1}) || !g.terminated[0] {
		t.Errorf("the rewards are %v", p.rewards)
	}
}

func TestAFailedRunNamesItsInstance(t *testing.T) {
	c := queueOn("platform: {hosts: [{name: h}]}\nworkload: {tasks: [{id: a, count: 2, work: 1Gf}, {id: b, work: 1Gf, submit: 9, host: nowhere}]}")
	c.Split = "test"
	g := start(t, c)
	err := g.serve(t.Context(), resetRequest, []int64{3})
	if err == nil {
		err = g.serve(t.Context(), stepRequest, []int64{0})
	}
	if err == nil || !strings.Contains(err.Error(), `{"repeat":3}`) || !strings.Contains(err.Error(), "nowhere") {
		t.Errorf("the error is %v", err)
	}
}

func TestBadConfigurations(t *testing.T) {
	log := "workload: {use: " + writeLog(t, 100) + "}"
	for want, change := range map[string]func(*Config){
		`no environment "stack"`:                        func(c *Config) { c.Environment = "stack" },
		`unknown keyword "slot"; did you mean "slots"?`: func(c *Config) { c.Source.Set = []string{"slot=3"} },
		`did you mean "noise"?`:                         func(c *Config) { c.Source.Set = []string{"nois.runtime=3"} },
		"must be at least 2":                            func(c *Config) { c.Source.Set = []string{"slots=1"} },
		"the higher ones are for training":              func(c *Config) { c.Source.Set = []string{"repeat=5e14"} },
		`unknown split "dev"`:                           func(c *Config) { c.Split = "dev" },
		"test_share must be from 0 to 1":                func(c *Config) { c.TestShare = math.NaN() },
		"number of environments":                        func(c *Config) { c.Envs = 0 },
		"train split has 80 of the workload's 100 jobs": func(c *Config) { c.Source.Text = log },
		"test split has 20 of the workload's 100 jobs":  func(c *Config) { c.Source.Text, c.Jobs, c.Split = log, 21, "test" },
		"jobs does not apply to a mix":                  func(c *Config) { c.Source.Text, c.Jobs = "workload: {mix: [{name: a, use: lublin}]}", 5 },
	} {
		c := queueOn(threeJobs)
		change(&c)
		if _, err := open(t.Context(), newResolver(), &c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %s", err, want)
		}
	}
}

// On one core, b waits for a until 4, and ends at 6. Only b comes after the warm-up.
func TestResponseTimeLeavesTheWarmUpOut(t *testing.T) {
	c := queueOn("platform: {hosts: [{name: h}]}\nwarmup: 1\nworkload: {tasks: [{id: a, work: 4Gf}, {id: b, work: 2Gf, submit: 3}]}", "objective=response_time")
	for _, c.Environment = range []string{"workflow", "placement"} {
		if p := play(t, start(t, c), 0, firstIn); p.total() != -3 || *p.summary.MeanResponseTime != 3 {
			t.Errorf("%s has the rewards %v", c.Environment, p.rewards)
		}
	}
}
