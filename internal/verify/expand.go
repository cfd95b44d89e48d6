package verify

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/traces"
	"github.com/gridloom/gridloom/units"
)

// expand returns the runs of a result's scenario, once its inputs have proved unchanged.
func expand(result *traces.Result, own []scenario.Definition) (*scenario.Resolver, *scenario.Sweep, error) {
	catalog, err := scenario.NewCatalog(own)
	if err != nil {
		return nil, nil, err
	}
	resolver := scenario.NewResolver(catalog, nil)
	document, err := resolver.Load(scenario.Source{File: result.Dir})
	if err != nil {
		return nil, nil, err
	}
	if err := resolver.CheckDefined(document, result.Dir); err != nil {
		return nil, nil, err
	}
	file, err := input.NewFile(filepath.Join(result.Dir, traces.ManifestFile), result.Manifest.Scenario)
	if err != nil {
		return nil, nil, err
	}
	root, err := config.ParseJSON(file)
	if err != nil {
		return nil, nil, err
	}
	catalog.Brokers = standIns(root, result.Manifest.Axes)
	sweep, err := resolver.Expand(document)
	return resolver, sweep, err
}

// standIns returns entries for a scenario's brokers, whose swept parameters have
// the types that the manifest records. The program that made the result may have
// had brokers that this one lacks, or others of the same names.
func standIns(root *config.Node, axes []traces.Axis) (entries []scenario.Entry) {
	sweep, params := root.Get("sweep"), new(config.Schema)
	for _, axis := range axes {
		if key, ok := strings.CutPrefix(axis.Path, "broker."); ok {
			params.Fields = append(params.Fields, config.Field{Key: key, Type: typeOf(axis.Kind, sweep.Get(axis.Path))})
		}
	}
	for _, broker := range slices.Concat([]*config.Node{root.Get("broker")}, listed(sweep.Get("broker")), listed(sweep.Get("broker."+config.UseKey))) {
		if expanded, err := config.Expand(broker); err == nil && expanded.Get(config.UseKey) != nil {
			entries = append(entries, scenario.StandIn(expanded.Get(config.UseKey).Text, params))
		}
	}
	return entries
}

func listed(values *config.Node) []*config.Node {
	if values != nil && values.Kind == config.List {
		return values.Items
	}
	return []*config.Node{values}
}

// typeOf returns a type of the kind that reads an axis's values. Which quantity a
// number is shows only in the units that they are written in.
func typeOf(kind traces.Kind, values *config.Node) config.Type {
	switch kind {
	case traces.Integer:
		return config.TypeFor[int64]()
	case traces.Bool:
		return config.TypeFor[bool]()
	case traces.Text:
		return config.TypeFor[string]()
	}
	written := slices.Concat(listed(values), []*config.Node{values.Get("from"), values.Get("to"), values.Get("step")})
	candidates := []config.Type{
		config.TypeFor[float64](), config.TypeFor[units.Seconds](), config.TypeFor[units.Bytes](), config.TypeFor[units.Bandwidth](),
		config.TypeFor[units.Flop](), config.TypeFor[units.Speed](), config.TypeFor[units.Watts](), config.TypeFor[units.Joules](),
	}
	for _, candidate := range candidates {
		if !slices.ContainsFunc(written, func(n *config.Node) bool { return n != nil && n.Kind == config.Scalar && !reads(candidate, n.Text) }) {
			return candidate
		}
	}
	return candidates[0]
}

func reads(t config.Type, text string) bool {
	_, err := t.Parse(text)
	return err == nil
}
