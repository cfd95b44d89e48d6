package scenario_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/scenario"
)

func schemaText(t *testing.T, own ...brokers.Definition) ([]byte, *scenario.Catalog) {
	catalog, err := scenario.NewCatalog(own)
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(scenario.NewResolver(catalog, nil).JSONSchema())
	if err != nil {
		t.Fatal(err)
	}
	return text, catalog
}

func unmarshal(t *testing.T, text []byte) any {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// validator returns what an editor does with a scenario.
func validator(t *testing.T, schema []byte) func(text string) error {
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("scenario.json", unmarshal(t, schema)); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("scenario.json")
	if err != nil {
		t.Fatal(err)
	}
	return func(text string) error {
		node, err := config.Parse(&input.File{Path: "f", Text: []byte(text)})
		if err != nil {
			return err
		}
		asJSON, _ := node.MarshalJSON() // it has been parsed
		return compiled.Validate(unmarshal(t, asJSON))
	}
}

func TestTheCommittedSchemaIsCurrent(t *testing.T) {
	committed, err := os.ReadFile("../../docs/scenario.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	want, _ := schemaText(t)
	if got, _ := json.Marshal(json.RawMessage(committed)); !bytes.Equal(got, want) { // empty if it is no JSON
		t.Error("it is out of date; run go run ./cmd/simrun schema > docs/scenario.schema.json")
	}
}

func TestEveryScenarioOfOursValidates(t *testing.T) {
	schema, catalog := schemaText(t)
	validate, checked := validator(t, schema), 0
	inManual := regexp.MustCompile("(?s)```yaml\n(.*?)```")
	check := func(source scenario.Source, where, text string) {
		err := validate(text)
		if err == nil {
			checked++
		} else if resolve(catalog, source) == nil {
			t.Errorf("%s: %v", where, err)
		}
	}
	for _, folder := range []string{"experiment/testdata", "examples", "internal/studies", "bench", "docs"} {
		err := filepath.WalkDir("../../"+folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".yaml" && filepath.Ext(path) != ".md" {
				return err
			}
			text, err := os.ReadFile(path)
			switch {
			case filepath.Ext(path) == ".md":
				for _, block := range inManual.FindAllStringSubmatch(string(text), -1) {
					check(scenario.Source{Text: block[1]}, path, block[1])
				}
			case folder != "internal/studies":
				check(scenario.Source{File: path}, path, string(text))
			default:
				parts := regexp.MustCompile(`(?m)^---.*`).Split(string(text), -1) // several follow a comment
				for _, part := range parts[min(1, len(parts)-1):] {               // these may need a file that is not here
					if err := validate(part); err != nil {
						t.Errorf("%s: %v", path, err)
					}
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Logf("%d scenarios validate", checked)
	if checked < 100 {
		t.Error("that is too few")
	}
}

func TestTheSchemaCatchesTypos(t *testing.T) {
	type params struct {
		Caution float64 `default:"0.5" max:"1" doc:"how wary it is"`
	}
	schema, catalog := schemaText(t, brokers.Define("mine", "Ours.", func(_ params, env *brokers.Env) (brokers.Broker, error) { return env.Broker("heft") }))
	if !bytes.Contains(schema, []byte(`"caution":{"description":"how wary it is","default":0.5`)) {
		t.Error("the user's parameter is not described")
	}
	const good = `
$schema: scenario.schema.json
network: ideal
noise: {runtime: 0.1}
platform: {hosts: [{name: a, count: 1e1, speed: 2 Gf, power: {idle: 1, busy: 2}}], topology: ring, bandwidth: 1 GB/s}
workload: {tasks: [{id: 1, work: 1, spread: yes}]}
broker: {use: mine, caution: 0.2}
sweep: {seed: {from: 1, to: 2}, broker: [heft, {use: pso, particles: 3}], workload: [{use: fft, points: 4}], platform: [{use: clusters, sharing: time}]}
`
	validate := validator(t, schema)
	if err := validate(good); err != nil {
		t.Fatal(err)
	} else if err := resolve(catalog, scenario.Source{Text: good}); err != nil {
		t.Fatal(err)
	}
	for right, wrong := range map[string]string{
		"network": "netwrok", "ideal": "idael", "runtime": "run_time", "hosts": "host", "name: a, ": "", "count: 1e1": "count: 0", "2 Gf": "fast", "idle": "idel",
		"ring": "rnig", "tasks": "task", "work: 1": "wrok: 1", "yes": "maybe", "mine": "mien", "caution": "caushun", "0.2": "2", "seed": "sead", "to:": "till:",
		"heft": "hfet", "particles": "particle", "points": "pionts", "fft, points": "log.swf, lod", "sharing": "shareing", "use: clusters, sharing": "use: p.xml, count",
	} {
		if validate(strings.Replace(good, right, wrong, 1)) == nil {
			t.Errorf("%q in place of %q validates", wrong, right)
		}
	}
}
