package setup

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/web/view"
)

type ownParams struct {
	Knob  int    `default:"3" doc:"how far"`
	Mode  string `default:"a" choices:"a,b"`
	Sizes []int
}

// ask gets a route, or posts a body to it, in a program that has a broker of its own.
func ask(t *testing.T, route string, body any) *httptest.ResponseRecorder {
	t.Helper()
	own := brokers.Define("mine", "Is mine.", func(_ ownParams, env *brokers.Env) (brokers.Broker, error) { return env.Broker("heft") })
	catalog, err := scenario.NewCatalog([]define.Definition{own})
	if err != nil {
		t.Fatal(err)
	}
	mux, answer, method := http.NewServeMux(), httptest.NewRecorder(), http.MethodPost
	if body == nil {
		method = http.MethodGet
	}
	content, err := json.Marshal(body)
	if err != nil {
		t.Fatal(err)
	}
	Routes(mux, &view.Env{Catalog: catalog, Program: []string{"simrun"}})
	mux.ServeHTTP(answer, httptest.NewRequest(method, "/api/view/setup/"+route, bytes.NewReader(content)))
	return answer
}

func answerOf[T any](t *testing.T, route string, body any) (value T) {
	t.Helper()
	answer := ask(t, route, body)
	if err := json.Unmarshal(answer.Body.Bytes(), &value); err != nil || answer.Code != http.StatusOK {
		t.Fatalf("%s: %d %s, %v", route, answer.Code, answer.Body, err)
	}
	return value
}

type verdict struct {
	Problem            view.Problem
	Runs               int
	Command            string
	Platform, Workload struct{ Facts string }
}

func enter(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for path, text := range files {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestCatalogHasOwnParameters(t *testing.T) {
	all := answerOf[catalog](t, "catalog", nil).Brokers
	if all[0].Family == "" {
		t.Errorf("%s has no family", all[0].Name)
	}
	mine := all[len(all)-1]
	if p := mine.Parameters; !mine.Own || len(p) != 3 || p[0].Default != "3" || p[0].Description != "how far" || !slices.Equal(p[1].Choices, []string{"a", "b"}) || p[2].Shape != "list" {
		t.Errorf("the last broker is %+v", mine)
	}
}

func TestEveryExampleIsValidAndDrawn(t *testing.T) {
	examples := answerOf[[]scenarioFile](t, "examples", nil)
	if files, _ := filepath.Glob("../../../examples/*.yaml"); len(examples) != len(files) || len(files) == 0 {
		t.Fatalf("%d examples of %d files", len(examples), len(files))
	}
	for _, e := range examples {
		if v := answerOf[verdict](t, "preview", draft{e.Text, e.Path}); v.Problem.Text != "" || v.Platform.Facts == "" || v.Workload.Facts == "" || e.Description == "" {
			t.Errorf("%s, %q: %+v", e.Path, e.Description, v)
		}
	}
}

func TestMistakesHaveTheirLines(t *testing.T) {
	enter(t, map[string]string{"sub/bad.yaml": "tasks:\n  - {id: a, work: 1}\n  - {id: b, work: much}\n"})
	for text, want := range map[string]string{
		"workload: bag\nbroker: hefty":                                "sub/s.yaml:2: unknown broker",
		"workload: bag\nsweep:\n  broker:\n  - heft\n  - mine:knob=x": "sub/s.yaml:5: ",
		"seed: 1\nworkload: bag\nseed: 2":                             "sub/s.yaml:3: the key",
		"workload: bad.yaml":                                          "sub/bad.yaml:3: ",
	} {
		if v := answerOf[verdict](t, "preview", draft{text, "sub/s.yaml"}); !strings.HasPrefix(v.Problem.Error(), want) {
			t.Errorf("%q: %v, want %s", text, &v.Problem, want)
		}
	}
}

func TestPreviewCountsRuns(t *testing.T) {
	v := answerOf[verdict](t, "preview", draft{"workload: bag:tasks=5\nsweep: {broker: [heft, olb], seed: 1..3}\nrepeats: 4", "my s.yaml"})
	if v.Runs != 2*3*4 || v.Command != "simrun sweep 'my s.yaml' --out 'my s'" || !strings.HasPrefix(v.Workload.Facts, "5 tasks") {
		t.Errorf("%+v", v)
	}
}

func TestPreviewSamplesAnEndlessStream(t *testing.T) {
	p := answerOf[struct {
		verdict
		Warnings []string
	}](t, "preview", draft{"workload: bag:tasks=1e9,interval=1s", "s.yaml"})
	if p.Problem.Text != "" || !strings.HasPrefix(p.Workload.Facts, "The first 100,000 tasks") || !strings.Contains(strings.Join(p.Warnings, ""), "only its beginning") {
		t.Errorf("%+v", p)
	}
}

func TestTheCommandRunsTheDraftAndSparesWhatIsThere(t *testing.T) {
	enter(t, map[string]string{"s.yaml": "workload: bag", "s-2/manifest.json": ""})
	for text, want := range map[string]string{"workload: bag": "simrun run s.yaml --out s-3", "workload: fft": "simrun run s-3.yaml --out s-3"} {
		if got := answerOf[verdict](t, "preview", draft{text, "s.yaml"}).Command; got != want {
			t.Errorf("%s has the command %s, want %s", text, got, want)
		}
	}
}

func TestFigures(t *testing.T) {
	d := draft{"platform: {hosts: [{name: <b>}]}\nworkload: fft\nbroker: half-typ", "s.yaml"}
	for query, want := range map[string]string{
		"part=platform&format=svg": ">&lt;b&gt;</text>", "part=workload&format=pdf": "%PDF-", "part=x&format=svg": "unknown part", "part=platform&format=gif": "unknown format",
	} {
		if got := ask(t, "figure?"+query, d).Body.String(); !strings.Contains(got, want) {
			t.Errorf("%s lacks %s: %.200s", query, want, got)
		}
	}
	if answer := ask(t, "figure?part=workload&format=svg", draft{"workload: [", "s.yaml"}); answer.Code != http.StatusBadRequest {
		t.Errorf("the figure of a broken scenario is %d %s", answer.Code, answer.Body)
	}
}

func TestScenariosAreToldFromOtherFiles(t *testing.T) {
	enter(t, map[string]string{"a.yaml": "# yaml-language-server: x\n# Mine.\nworkload: [", "hosts.yaml": "hosts: []", "b.json": "{\n  \"workload\": \"bag\"\n}"})
	got := answerOf[[]scenarioFile](t, "scenarios", []string{"a.yaml", "hosts.yaml", "b.json", "gone.yaml"})
	if !slices.Equal(got, []scenarioFile{{Path: "a.yaml", Description: "Mine."}, {Path: "b.json"}}) {
		t.Errorf("%+v", got)
	}
}
