package folders

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/web/view"
	"github.com/gridloom/gridloom/traces"
)

// A Plan is what is known of a scenario before anything is built.
type Plan struct {
	Runs  int64
	Swept bool
}

func expand(resolver *scenario.Resolver, path string) (*scenario.Sweep, error) {
	document, err := resolver.Load(scenario.Source{File: path})
	if err != nil {
		return nil, err
	}
	return resolver.Expand(document)
}

func plan(env *view.Env, path string) (Plan, error) {
	sweep, err := expand(scenario.NewResolver(env.Catalog, nil), path)
	if err != nil {
		return Plan{}, err
	}
	return Plan{sweep.Runs, sweep.Runs > 1 || len(sweep.Axes()) > 0}, nil
}

// scenarioFile takes dir and run, and exact if inputs that have changed or gone are to be an error.
func scenarioFile(r *http.Request, env *view.Env) (view.File, error) {
	yaml, err := scenarioOf(env, r.FormValue("dir"), r.FormValue("run"), r.FormValue("exact") != "")
	return view.File{Name: "scenario.yaml", Type: view.PlainText, Content: []byte(yaml)}, err
}

func scenarioOf(env *view.Env, name, run string, exact bool) (string, error) {
	dir, err := view.Path(name)
	if err != nil {
		return "", err
	}
	result, err := traces.Open(dir)
	if err != nil {
		return "", err
	}
	resolver := scenario.NewResolver(env.Catalog, nil)
	sweep, err := expand(resolver, dir)
	switch {
	case err != nil && !exact && (run == "" || result.Manifest.Runs == 1):
		return asRecorded(result, err)
	case err != nil:
		return "", err
	case run == "":
		return resolver.YAML(sweep.Document, "."), nil
	}
	runID, err := strconv.ParseInt(run, 10, 64)
	if err != nil {
		return "", input.Position{}.Errorf("run must be a whole number, not %.40q", run)
	}
	point, err := sweep.Point(runID)
	if err != nil {
		return "", err
	}
	return resolver.YAML(point.Document, "."), nil
}

// asRecorded returns the scenario of a result whose inputs cannot be had.
func asRecorded(result *traces.Result, cause error) (string, error) {
	root, err := config.ParseJSON(&input.File{Path: traces.ManifestFile, Text: result.Manifest.Scenario})
	if err != nil {
		return "", err
	}
	var yaml strings.Builder
	fmt.Fprintf(&yaml, "# Its paths are as they were first given, because %s\n", text.Printable(cause.Error()))
	for _, entry := range root.Entries {
		line := (&config.Node{Kind: config.Map, Entries: []config.Entry{entry}}).String()
		fmt.Fprintln(&yaml, line[1:len(line)-1])
	}
	return yaml.String(), nil
}
