// Package scenario turns what a user wrote, in a file and in flags, into the
// platform, workload and broker of each run.
//
// # Sweeps
//
// A --set inside a swept value holds for all of that axis's values. A flag takes its path out of each setting of the
// axis set. That axis's column has the setting, less any paths of the broker, which go into the column broker. A run
// that is made alone, by its number, has the run_id 0 and no axes in its own result.
//
// # Mixes
//
// The names of entries differ, and have no slash. An entry without a name is called after its generator or file, or
// "tasks", and a second such entry gets -2. Draws are keyed by the name, so two equal entries draw differently.
package scenario

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/internal/keys/disruption"
	"github.com/gridloom/gridloom/units"
)

// topLevel is the top level of a scenario.
type topLevel struct {
	At          input.Position
	Version     int            `default:"1" min:"1" max:"1" doc:"of the scenario format"`
	Seed        int64          `default:"1" doc:"of all randomness"`
	Repeat      int64          `min:"0" max:"1e15" doc:"which repeat of the seed this is"`
	Network     string         `default:"fair" choices:"fair,ideal,exclusive" doc:"how transfers share links"`
	Platform    *config.Node   `doc:"without hosts, those that the workload implies, or else metacentrum"`
	Workload    *config.Node   `doc:"a name, a file, name:key=value,…, a map with use, or tasks and transfers"`
	Broker      *config.Node   `default:"round-robin" doc:"a name, name:key=value,…, or a map with use"`
	Noise       *config.Node   `doc:"how far the truth is from the estimates: one figure, or runtime and size"`
	Replication *config.Node   `doc:"which copies of shared files are kept: a name, name:key=value,…, or a map with use; lru if not given"`
	Until       *units.Seconds `doc:"when to stop, if the run lasts so long; what is left is unfinished"`
	Warmup      units.Seconds  `doc:"jobs submitted before then count in no mean or percentile"`
	Dispatch    dispatchKeys   `doc:"the time that launching a task takes"`
	disruption.Keys
	Sweep   *config.Node `doc:"paths into the scenario, each with its values; every combination is run"`
	Tune    *config.Node `doc:"paths into the scenario, each with a range or choices, which simrun tune searches"`
	Repeats int64        `default:"1" min:"1" max:"1e9" doc:"of each combination, with other random draws"`
}

type dispatchKeys struct {
	Startup  units.Seconds `doc:"from a job's submit time until any of its tasks is dispatched"`
	Interval units.Seconds `doc:"that the one dispatcher takes for each task that is ready and placed"`
	Delay    units.Seconds `doc:"that each task then waits, holding no core"`
}

// topKeys is built once, by reflection; every run of a sweep consults it.
var topKeys = sync.OnceValue(config.MustSchema[topLevel])

// A Source is a scenario as a user gives it. It mirrors experiment.Scenario.
type Source struct {
	File, Text                          string
	Platform, Workload, Broker, Network string
	Until, Warmup                       string
	Seed                                *int64
	Set                                 []string
}

// Flags returns the source's overrides as arguments of a command.
func (s Source) Flags() (args []string) {
	seed := ""
	if s.Seed != nil {
		seed = strconv.FormatInt(*s.Seed, 10)
	}
	for _, flag := range [][2]string{{"platform", s.Platform}, {"workload", s.Workload}, {"broker", s.Broker}, {"network", s.Network}, {"until", s.Until}, {"warmup", s.Warmup}, {"seed", seed}} {
		if flag[1] != "" {
			args = append(args, "--"+flag[0], flag[1])
		}
	}
	for _, setting := range s.Set {
		args = append(args, "--set", setting)
	}
	return args
}

// A Document is a scenario as a tree. Its platform, workload and broker are maps,
// however they were written. It never changes.
type Document struct{ root *config.Node }

// Load reads a scenario file, the scenario of a result, or the text, which may be
// empty. Then it applies the overrides in order.
func (r *Resolver) Load(source Source) (Document, error) {
	d, err := r.read(source)
	for flags := source.Flags(); len(flags) > 0 && err == nil; flags = flags[2:] {
		d, err = d.override(flags[0], flags[1])
	}
	if err != nil {
		return d, err
	}
	return d, d.checkStdin()
}

func (r *Resolver) read(source Source) (d Document, err error) {
	var file *input.File
	switch info, statErr := confined.Stat(source.File); {
	case source.File != "" && source.Text != "":
		err = input.Position{}.Errorf("a scenario is a file or a text, not both")
	case statErr == nil && info.IsDir() && !input.IsDescriptor(source.File):
		return r.readResult(source.File)
	case source.File != "":
		if err = r.takeStdin(source.File, input.Position{}); err == nil {
			file, err = input.Read(source.File)
		}
	case source.Text != "":
		file, err = input.NewFile("scenario", []byte(source.Text))
	default:
		return newDocument(&config.Node{Kind: config.Map})
	}
	if err != nil {
		return d, err
	}
	r.scenarioPiped = file.Piped
	root, err := config.Parse(file)
	if err != nil {
		return d, err
	}
	return newDocument(root)
}

func newDocument(root *config.Node) (d Document, err error) {
	if root.Kind != config.Map {
		return d, root.At.Errorf("this is no scenario: expected keys such as platform, workload and broker")
	}
	d = Document{root.Without(schemaKey)}
	for _, field := range topKeys().Fields {
		if root.Get(field.Key) == nil && field.Default != "" {
			d.root = d.root.With(field.Key, config.NewScalar(field.Default, input.Position{}))
		}
	}
	for _, key := range components() {
		if node := d.root.Get(key); node != nil && node.Kind == config.Scalar && err == nil {
			d, err = d.With([]string{key}, node)
		}
	}
	return d, err
}

func components() []string { return []string{"platform", "workload", "broker"} }

func (d Document) override(flag, text string) (Document, error) {
	key, at := strings.TrimPrefix(flag, "--"), input.Position{File: flag}
	if key == "set" {
		var found bool
		if key, text, found = strings.Cut(text, "="); !found || slices.Contains(strings.Split(key, "."), "") {
			return d, at.Errorf("%q is not path=value, as in platform.bandwidth=1Gbps", key)
		}
		at.File += " " + key
	}
	value, err := config.ParseValue(text, at)
	if err != nil {
		return d, err
	}
	path := strings.Split(key, ".")
	if path[0] == "sweep" || path[0] == tuneKey { // their keys are whole paths
		return d.With(strings.SplitN(key, ".", 2), value)
	}
	if sweep := d.root.Get("sweep"); sweep != nil {
		sweep = sweep.Without(key, key+"."+config.UseKey) // what is set is no longer swept
		// A swept value would replace a setting inside it, so that becomes an axis of one.
		if slices.ContainsFunc(sweep.Entries, func(axis config.Entry) bool { return strings.HasPrefix(key, axis.Key+".") }) {
			sweep = sweep.With(key, &config.Node{At: at, Kind: config.List, Items: []*config.Node{value}})
		}
		if settings := sweep.Get(setAxis); settings != nil && settings.Kind == config.List {
			sweep = sweep.With(setAxis, yielding(settings, key, value))
		}
		d.root = d.root.With("sweep", sweep)
	}
	return d.With(path, value)
}

// With returns the document with one value replaced.
func (d Document) With(path []string, value *config.Node) (_ Document, err error) {
	if len(path) == 1 && value.Kind == config.Null {
		if field := topKeys().Field(path[0]); field != nil && field.Default != "" {
			value = config.NewScalar(field.Default, input.Position{File: value.At.File})
		}
	}
	if len(path) == 1 && slices.Contains(components(), path[0]) {
		if value, err = config.Expand(value); err != nil {
			return d, err
		}
	}
	if short := d.root.Get("noise"); path[0] == "noise" && len(path) > 1 && short != nil {
		d.root = d.root.With("noise", expandNoise(short))
	}
	if short := d.root.Get(replicationKey); path[0] == replicationKey && len(path) > 1 && short != nil {
		if short, err = config.Expand(short); err != nil {
			return d, err
		}
		d.root = d.root.With(replicationKey, short)
	}
	if i := hostKeyIn(path); i > 0 && d.root.Get("platform") != nil {
		platform, err := expandHostKey(d.root.Get("platform"), path[i])
		if err != nil {
			return d, err
		}
		d.root = d.root.With("platform", platform)
	}
	if workload := d.root.Get("workload"); inMix(path) && isMix(workload) {
		if workload, err = spelledOut(workload); err != nil {
			return d, err
		}
		d.root = d.root.With("workload", workload)
	}
	d.root, err = d.root.WithPath(path, value)
	return d, err
}

// expandNoise turns one figure into the same for run times and sizes.
func expandNoise(n *config.Node) *config.Node {
	if n.Kind != config.Scalar {
		return n
	}
	return (&config.Node{At: n.At, Kind: config.Map}).With("runtime", n).With("size", n)
}
