package gym

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/internal/scenario"
)

// An instance is one run of a scenario: a repeat, and of a log a window.
type instance struct {
	repeat int64
	skip   int // jobs before the window, beyond those that the scenario skips
}

const (
	usualWindow = 256 // jobs
	mostRepeats = 1e9 // that a sweep has
	// Training has the upper half of the repeats that a scenario may name.
	firstTrainingRepeat = 5e14
)

// instances are those of one scenario.
type instances struct {
	resolver *scenario.Resolver
	document scenario.Document
	shared   map[string]any // the settings that all have, beside the user's
	repeat   int64          // the scenario's own
	hasAxes  bool           // the scenario has a sweep, which the instances leave aside

	// If they are windows.
	jobs           []entities.Job
	platform       *entities.Platform // for which those were made
	window, skip   int
	firstTest      int  // among the jobs
	isLog, isMoved bool // the keys skip and count apply; and the jobs' times depend on them
}

func newInstances(resolver *scenario.Resolver, document scenario.Document, c *Config) (*instances, error) {
	in := &instances{resolver: resolver, document: document.Without("sweep", "repeats", "tune"), shared: map[string]any{}, hasAxes: document.Get("sweep") != nil}
	workload := document.Get("workload")
	isGenerated := in.generates(workload)
	isStream := workload.Get("jobs") != nil // its windows would all hold copies of one job
	if (isGenerated || isStream) && c.Jobs > 0 {
		if err := in.share("workload.jobs", c.Jobs); err != nil {
			return nil, err
		}
	}
	setup, err := resolver.Resolve(in.document)
	if err != nil {
		return nil, err
	} else if in.repeat = setup.Repeat; in.repeat+mostRepeats > firstTrainingRepeat {
		return nil, document.Get("repeat").At.Errorf("repeat must be below %g, as the higher ones are for training", firstTrainingRepeat-mostRepeats)
	} else if isGenerated || isStream {
		return in, nil
	}
	if first, err := with(in.document, "workload.count", 1); err == nil && workload.Get(config.UseKey) != nil {
		_, err = resolver.Workload(first)
		in.isLog = err == nil
	}
	if !in.isLog && c.Jobs == 0 {
		return in, nil
	} else if workload.Get("mix") != nil {
		return nil, input.Position{}.Errorf("jobs does not apply to a mix; give it to the mix's entries")
	}
	for job, err := range setup.Workload.Jobs {
		if err != nil {
			return nil, setup.Workload.Blame(err)
		}
		in.jobs = append(in.jobs, job)
	}
	switch {
	case len(in.jobs) == 0 && len(setup.Workload.VMs) > 0:
		return nil, input.Position{File: setup.Workload.File}.Errorf("jobs does not apply to a workload that has only VMs")
	case len(in.jobs) == 1:
		in.jobs = nil
		if c.Jobs == 0 {
			return in, nil
		}
		return in, in.share("workload.jobs", c.Jobs) // a stream of its copies
	case !in.isLog && !in.areAlike(firstJobs):
		return nil, input.Position{File: setup.Workload.File}.Errorf("jobs does not apply to a workload that each repeat draws anew from one list")
	}
	return in, in.cut(setup, c)
}

func (in *instances) generates(workload *config.Node) bool {
	_, found := definition.Find(in.resolver.Catalog.Workloads, workload.Get(config.UseKey))
	return found
}

// cut makes the instances windows of the jobs.
func (in *instances) cut(setup *scenario.Setup, c *Config) (err error) {
	in.platform, in.window = setup.Platform, cmp.Or(c.Jobs, usualWindow)
	in.firstTest = len(in.jobs) - int(math.Round(c.TestShare*float64(len(in.jobs))))
	if part := map[string]int{"train": in.firstTest, "test": len(in.jobs) - in.firstTest}[c.Split]; part < in.window {
		return input.Position{File: setup.Workload.File}.Errorf("the %s split has %d of the workload's %d jobs, too few for an episode of %d; lower jobs, or change test_share",
			c.Split, part, len(in.jobs), in.window)
	} else if !in.isLog {
		return nil
	}
	workload := in.document.Get("workload")
	if skip := workload.Get("skip"); skip != nil && skip.Kind == config.Scalar {
		number, _ := config.TypeFor[int]().Parse(skip.Text) // the resolver has checked it
		in.skip = int(number.Int())
	}
	if (setup.Until > 0 || setup.Warmup > 0) && workload.Get("rebase") == nil { // or most windows would lie beyond them
		err = in.share("workload.rebase", true)
	}
	in.isMoved = slices.ContainsFunc([]string{"rebase", "load", "offered_load"}, func(key string) bool { return in.document.Get("workload").Get(key) != nil })
	return err
}

func (in *instances) share(path string, value any) (err error) {
	in.shared[path] = value
	in.document, err = with(in.document, path, value)
	return err
}

func with(d scenario.Document, path string, value any) (scenario.Document, error) {
	return d.With(strings.Split(path, "."), config.NewScalar(fmt.Sprint(value), input.Position{}))
}

// testWindows returns how many there are. They do not overlap.
func (in *instances) testWindows() int { return (len(in.jobs) - in.firstTest) / max(1, in.window) }

// forTest returns the test instance of a number: the repeats of a sweep in their order, each with all the test windows.
func (in *instances) forTest(number uint64) instance {
	windows := uint64(max(1, in.testWindows()))
	return instance{in.repeat + int64(number/windows%mostRepeats), in.firstTest + int(number%windows)*in.window}
}

func (in *instances) forTraining(random *rand.Rand) instance {
	return instance{firstTrainingRepeat + random.Int64N(firstTrainingRepeat), random.IntN(in.firstTest - in.window + 1)}
}

// settings returns those that turn the scenario into an instance, beside the shared ones.
func (in *instances) settings(i instance) map[string]any {
	if in.window == 0 {
		return map[string]any{"repeat": i.repeat}
	}
	return map[string]any{"repeat": i.repeat, "workload.skip": in.skip + i.skip, "workload.count": in.window}
}

// setup resolves an instance. A window is cut from the jobs at hand, unless the log would give others for its settings.
func (in *instances) setup(i instance) (*scenario.Setup, error) {
	d, err := in.document.With([]string{"repeat"}, config.NewScalar(strconv.FormatInt(i.repeat, 10), input.Position{}))
	if err != nil {
		return nil, err
	}
	if !in.isMoved {
		setup, err := in.resolver.Resolve(d)
		if err != nil || in.window == 0 {
			return setup, err
		} else if setup.Platform == in.platform || !in.isLog {
			whole := *setup.Workload
			window := entities.NewWorkload(in.jobs[i.skip:][:in.window], nil)
			whole.Jobs, whole.Tasks, setup.Workload = window.Jobs, window.Tasks, &whole
			return setup, nil
		}
	}
	for path, value := range in.settings(i) {
		if d, err = with(d, path, value); err != nil {
			return nil, err
		}
	}
	return in.resolver.Resolve(d)
}

// testSettings returns those with which a sweep runs the test instances, or nil if none can.
func (in *instances) testSettings() map[string]any {
	settings := maps.Clone(in.shared)
	if in.hasAxes {
		settings["sweep"] = map[string]any{}
	}
	if in.window == 0 {
		return settings
	} else if !in.isLog || in.testWindows() == 0 {
		return nil
	}
	skips := make([]int, in.testWindows())
	for i := range skips {
		skips[i] = in.skip + in.forTest(uint64(i)).skip
	}
	settings["workload.count"], settings["sweep.workload.skip"] = in.window, skips
	return settings
}
