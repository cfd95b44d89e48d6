// Package sweep makes all the runs of a scenario, or one shard of them, on several
// workers, and can be stopped and resumed at any moment.
package sweep

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep/store"
	"github.com/gridloom/gridloom/internal/sweep/trial"
	"github.com/gridloom/gridloom/simulation"
)

// A Shard is the runs whose run_id leaves the remainder Index when divided by
// Count. Taking turns spreads slow brokers over all shards. The zero value is all runs.
type Shard struct{ Index, Count int64 }

func (s Shard) has(runID int64) bool { return runID%max(1, s.Count) == s.Index }

// Size returns how many of a sweep's runs are in the shard.
func (s Shard) Size(runs int64) int64 {
	return (runs - s.Index + max(1, s.Count) - 1) / max(1, s.Count)
}

// A Plan is a sweep that has been checked, with its inputs read.
type Plan struct {
	*scenario.Sweep
	source   *scenario.Source // or nil
	resolver *scenario.Resolver
}

// NewPlan loads a scenario and checks its sweep.
func NewPlan(catalog *scenario.Catalog, source scenario.Source, warn func(string)) (*Plan, error) {
	resolver := scenario.NewResolver(catalog, warn)
	document, err := resolver.Load(source)
	if err != nil {
		return nil, err
	}
	plan, err := PlanOf(resolver, document)
	if err != nil {
		return nil, err
	}
	plan.source = &source
	return plan, plan.Check()
}

// PlanOf returns the plan of a document that no command line gives. It is unchecked, so the resolver must have read its files, or Check be called.
func PlanOf(resolver *scenario.Resolver, document scenario.Document) (*Plan, error) {
	expanded, err := resolver.Expand(document)
	if err != nil {
		return nil, err
	}
	for _, axis := range expanded.Axes() {
		if resolver.Catalog.Metrics.Has(axis.Name) {
			return nil, input.Position{}.Errorf("%s cannot be swept: the column %s is taken by a metric; give that another name", axis.Path, axis.Name)
		}
	}
	return &Plan{Sweep: expanded, resolver: resolver}, nil
}

// Check finds what is wrong with the plan before it runs, and reads its files.
func (p *Plan) Check() error {
	return p.CheckPart(func(w *entities.Workload) *entities.Workload { return w })
}

// CheckPart is Check for a part of each workload.
func (p *Plan) CheckPart(part func(*entities.Workload) *entities.Workload) error {
	return p.resolver.Check(p.Sweep, func(s *scenario.Setup) error {
		config := trial.Config(s)
		config.Workload = part(config.Workload)
		return simulation.Check(config)
	})
}

// Options say where and how to run a plan.
type Options struct {
	Out         string
	Overwrite   bool // if Out holds another result
	RetryFailed bool
	Trace       bool
	Decisions   bool // implies Trace
	Shard       Shard
	Jobs        int
	Timeout     time.Duration // of each run; 0 is none
	Program     []string      // how the user starts simrun
	Flags       []string      // that each run needs beside its scenario, such as --program

	Progress func(finished, total int64) // or nil
	Warn     func(string)
	Watched  bool // someone reads the result as it grows, so it is added to more often, and the brokers take turns

	// For a supervisor, which runs the sweep in a process that it can replace.
	Watch         func(worker int, runID int64) // or nil; told each run as it begins, and Idle after
	StopOnRunaway bool                          // return ErrRunaway when a run had to be left running
}

// Idle stands for no run.
const Idle = -1

// ErrRunaway says that a broker did not return in time, and still takes a core.
var ErrRunaway = errors.New("a broker is still running")

// A Job is a plan with its folder open.
type Job struct {
	*store.Shared
	plan    *Plan
	options Options
}

// Open begins or resumes the plan in its folder. The caller must close the job.
func (p *Plan) Open(options Options) (*Job, error) {
	if shard := options.Shard; shard.Index < 0 || shard.Count < 0 || shard.Index >= max(1, shard.Count) {
		return nil, input.Position{}.Errorf("there is no shard %d of %d; they count from 0", shard.Index, shard.Count)
	}
	if options.RetryFailed && options.Shard.Count > 1 {
		return nil, input.Position{}.Errorf("failed runs are retried for the whole sweep, not for a shard")
	}
	manifest, err := p.resolver.Manifest(p.Document, options.Out)
	if err != nil {
		return nil, err
	}
	options.Trace, manifest.Decisions = options.Trace || options.Decisions, options.Decisions
	manifest.Runs, manifest.Trace, manifest.Axes, manifest.Lacking = p.Runs, options.Trace, p.Axes(), p.Lacking()
	if manifest.Command, err = p.runCommand(options); err != nil {
		return nil, err
	}
	if manifest.ExecutableSHA256, err = hashExecutable(); err != nil {
		return nil, fmt.Errorf("cannot read this program, to record which it is: %w", err)
	}
	manifest.ExecutableSHA256 = withPrograms(manifest.ExecutableSHA256, p.resolver.Catalog.Brokers)
	shared, err := store.OpenShared(options.Out, manifest, p.resolver.Content, options.Overwrite, options.Shard.has)
	if err != nil {
		return nil, err
	}
	if options.RetryFailed {
		if err := shared.ForgetFailures(); err != nil {
			shared.Close()
			return nil, err
		}
	}
	return &Job{Shared: shared, plan: p, options: options}, nil
}

// Total returns the number of runs in the job's shard.
func (j *Job) Total() int64 { return j.options.Shard.Size(j.plan.Runs) }

// Lacks reports whether any run of a shard is unfinished.
func (j *Job) Lacks(shard Shard) bool {
	for id := shard.Index; id < j.plan.Runs; id += shard.Count {
		if !j.Has(id) {
			return true
		}
	}
	return false
}

// runCommand returns the command that makes any run, given that run's settings.
func (p *Plan) runCommand(options Options) (words []string, err error) {
	source := scenario.Source{File: options.Out}
	if p.source != nil && p.source.Text == "" && !p.resolver.ReadAPipe() { // or else only the result has it
		source = *p.source
	}
	words = append(slices.Clone(options.Program), "run")
	if source.File != "" {
		if source.File, err = filepath.Abs(source.File); err != nil {
			return nil, err
		}
		words = append(words, source.File)
	}
	return slices.Concat(words, options.Flags, source.Flags()), nil
}

// Executable returns a path to this program that, where the system has one, stays
// good if the program is rebuilt meanwhile.
func Executable() (string, error) {
	if _, err := os.Stat("/proc/self/exe"); err == nil {
		return "/proc/self/exe", nil
	}
	return os.Executable()
}

// withPrograms extends the hash of the executable to the brokers of other programs, in whatever order they were given.
func withPrograms(hash string, brokers []scenario.Entry) string {
	var digests []string
	for _, broker := range brokers {
		if broker.Digest() != "" {
			digests = append(digests, broker.Digest())
		}
	}
	if digests == nil {
		return hash
	}
	slices.Sort(digests)
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, hash, digests)))
}

// hashExecutable reads the program once, though a search opens many sweeps.
var hashExecutable = sync.OnceValues(func() (string, error) {
	path, err := Executable()
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), errors.Join(err, file.Close())
})
