package explain

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/traces"
)

// rebuild resolves the run's scenario with a built-in broker, as its own may be unknown here.
func (r *Run) rebuild() error {
	resolver := scenario.NewResolver(r.catalog, nil)
	whole, err := resolver.Load(scenario.Source{File: r.result.Dir})
	if err != nil {
		return err
	}
	sweep, err := resolver.Expand(whole)
	if err != nil {
		return err
	}
	point, err := sweep.Point(r.row.RunID)
	if err != nil {
		return err
	}
	instance, err := point.Document.Without("broker").With([]string{"broker"}, config.NewScalar("round-robin", input.Position{}))
	if err != nil {
		return err
	} else if r.setup, err = resolver.Resolve(instance); err != nil {
		return err
	}
	manifest, err := resolver.Manifest(instance.Without("broker", "seed", "repeat", "repeats", "sweep", "tune"), r.result.Dir)
	if err != nil {
		return err
	}
	return json.Unmarshal(manifest.Scenario, &r.scenario)
}

// checkInstance refuses two runs that differ in more than their brokers.
func checkInstance(a, b *Run) error {
	var differ []string
	both := maps.Clone(a.scenario)
	maps.Copy(both, b.scenario)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if !reflect.DeepEqual(a.scenario[key], b.scenario[key]) {
			differ = append(differ, key)
		}
	}
	if a.row.Seed != b.row.Seed {
		differ = append(differ, "seed")
	}
	if a.row.Repeat != b.row.Repeat {
		differ = append(differ, "repeat")
	}
	if a.result.Manifest.Model != b.result.Manifest.Model && a.originalModel != b.originalModel {
		differ = append(differ, "the model's revision")
	}
	hashes := map[string]string{}
	for _, in := range a.result.Manifest.Inputs {
		hashes[in.Name] = in.SHA256
	}
	for _, in := range b.result.Manifest.Inputs {
		if hash, has := hashes[in.Name]; has && hash != in.SHA256 {
			differ = append(differ, "the content of "+in.Name)
		}
	}
	if differ != nil {
		return input.Position{}.Errorf("the two runs are not of one instance: they differ in %s, and only the broker may", strings.Join(differ, ", "))
	}
	return nil
}

// Beside returns the run of a broker on the instance of another run of a sweep.
func Beside(result *traces.Result, runID int64, broker string) (traces.Run, error) {
	run, err := rowOf(result, runID)
	if err != nil {
		return run, err
	}
	var found []traces.Run
	var others []string
	for row, err := range result.Runs() {
		if err != nil {
			return row, err
		} else if !sameInstance(result.Manifest.Axes, &row, &run) {
			continue
		}
		if row.Broker == broker {
			found = append(found, row)
		} else if !slices.Contains(others, row.Broker) {
			others = append(others, row.Broker)
		}
	}
	switch at := (input.Position{File: result.Dir}); len(found) {
	case 0:
		return run, at.Errorf("it has no run of %q on the instance of run %d, but only of %s", broker, run.RunID, strings.Join(others, ", "))
	case 1:
		return Find(result, found[0].RunID)
	default:
		return run, at.Errorf("%s has several runs on that instance, such as %d and %d, as its parameters are swept; name two with --run", broker, found[0].RunID, found[1].RunID)
	}
}

func sameInstance(axes []traces.Axis, a, b *traces.Run) bool {
	for i, axis := range axes {
		if key, _, _ := strings.Cut(axis.Path, "."); key != "broker" && a.Swept[i] != b.Swept[i] {
			return false
		}
	}
	return a.Seed == b.Seed && a.Repeat == b.Repeat
}
