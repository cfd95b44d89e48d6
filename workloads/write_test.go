package workloads_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/analysis/inventory"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/workloads"
)

// awkward has names that are no identifiers, data that share a name, two data on
// one edge, and an edge with none.
func awkward(t *testing.T) *entities.Workload {
	var tasks []entities.Task
	for i, name := range []string{"007", "node", `a "b" \`, "Krnáč\n<1>", "a -> b"} {
		tasks = append(tasks, entities.Task{Name: name, Work: float64(i) * 1e9 / 3, Cores: 1 + i%2, Nodes: 1})
	}
	job, err := entities.NewJob("graph", tasks, []entities.Datum{{Name: "x", Bytes: 1}, {Name: "x", Bytes: 20}, {Bytes: 300}}, []entities.Dependency{
		{Parent: 0, Child: 2, Datum: 0}, {Parent: 1, Child: 2, Datum: 1}, {Parent: 1, Child: 2, Datum: 2},
		{Parent: 0, Child: 3, Datum: 0}, {Parent: 3, Child: 4, Datum: entities.NoDatum},
	})
	if err != nil {
		t.Fatal(err)
	}
	return entities.NewWorkload([]entities.Job{job}, nil)
}

func samples(t *testing.T) map[string]*entities.Workload {
	all := map[string]*entities.Workload{"awkward": awkward(t)}
	for name, g := range map[string]generator{
		"random-dag": usualDAG(),
		"stream":     workloads.WIEN2K{N: 3, Iterations: 2, PotentialBytes: 5, VectorBytes: 70, Stream: workloads.Stream{Jobs: 3, Interval: 9}},
	} {
		var err error
		if all[name], err = g.Generate(sim.NewKey(1), newTarget(t, 3, complete(1, 0), nil)); err != nil {
			t.Fatal(err)
		}
	}
	return all
}

func written(t *testing.T, w *entities.Workload, format string) (text []byte, warnings string) {
	var out bytes.Buffer
	list, err := workloads.Write(&out, w, format)
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), strings.Join(list, "\n")
}

func figures(t *testing.T, w *entities.Workload) inventory.TaskSummary {
	summary, err := inventory.Of(&workloads.Contents{Workload: w})
	if err != nil {
		t.Fatal(err)
	}
	return *summary.TaskSummary
}

func TestWfFormatReadsBack(t *testing.T) {
	for name, w := range samples(t) {
		text, _ := written(t, w, "wfformat")
		c, err := workloads.Parse(name, text, workloads.Options{})
		if err != nil {
			t.Fatal(err)
		}
		want := figures(t, w)
		want.Jobs = 1
		if diff := cmp.Diff(want, figures(t, c.Workload), cmpopts.EquateApprox(1e-14, 0)); diff != "" || len(c.Notes) > 0 {
			t.Error(name, diff, c.Notes)
		}
		for i, task := range firstJob(t, w, nil).Tasks() {
			if got := firstJob(t, c.Workload, nil).Tasks()[i].Name; strings.TrimPrefix(got, "job1.") != task.Name {
				t.Errorf("%q has become %q", task.Name, got)
			}
		}
	}
}

func TestDOTParses(t *testing.T) {
	unquote := func(quoted string) string {
		text, err := strconv.Unquote(quoted)
		if err != nil {
			t.Fatal(quoted, err)
		}
		return text
	}
	size := func(attributes []*ast.Attr) float64 {
		x, err := strconv.ParseFloat(unquote(attributes[0].Val), 64)
		if err != nil || attributes[0].Key != "size" {
			t.Fatal(attributes, err)
		}
		return x
	}
	for name, w := range samples(t) {
		text, _ := written(t, w, "dot")
		file, err := dot.ParseBytes(text)
		if err != nil {
			t.Fatal(name, err)
		}
		got, nodes := figures(t, w), map[string]bool{}
		got.Edges, got.EdgeBytes, got.Runtime = 0, 0, 0
		for _, statement := range file.Graphs[0].Stmts {
			switch s := statement.(type) {
			case *ast.NodeStmt:
				nodes[unquote(s.Node.ID)], got.Runtime = true, got.Runtime+size(s.Attrs)/1e9
			case *ast.EdgeStmt:
				if nodes[unquote(s.From.String())] && nodes[unquote(s.To.Vertex.String())] {
					got.Edges, got.EdgeBytes = got.Edges+1, got.EdgeBytes+size(s.Attrs)
				}
			}
		}
		got.Tasks = len(nodes)
		if diff := cmp.Diff(figures(t, w), got, cmpopts.EquateApprox(1e-14, 0)); diff != "" {
			t.Error(name, diff)
		}
		for _, task := range firstJob(t, w, nil).Tasks() {
			if !nodes[task.Name] && !nodes["job1."+task.Name] {
				t.Errorf("%s has no node %q", name, task.Name)
			}
		}
	}
}

func TestWhatAFormatLosesIsWarnedOf(t *testing.T) {
	all := samples(t)
	for _, c := range []struct {
		sample, format string
		want           []string
	}{
		{"awkward", "wfformat", nil},
		{"awkward", "dot", []string{"several readers", "cores"}},
		{"random-dag", "wfformat", []string{"a time for each host", "too small to round"}},
		{"random-dag", "dot", []string{"a time for each host"}},
		{"stream", "wfformat", []string{"all 3 become one", "submit times"}},
		{"stream", "yaml", nil},
	} {
		_, said := written(t, all[c.sample], c.format)
		for _, want := range c.want {
			if !strings.Contains(said, want) {
				t.Errorf("%s as %s: no %q in %q", c.sample, c.format, want, said)
			}
		}
		if strings.Count(said, "cannot hold") != len(c.want) {
			t.Errorf("%s as %s: %q", c.sample, c.format, said)
		}
	}
}

func TestWfFormatRoundsLargeSizes(t *testing.T) {
	w, err := usualDAG().Generate(sim.NewKey(1), newTarget(t, 2, complete(1e6, 0), nil))
	exact := sizes(firstJob(t, w, err))
	text, said := written(t, w, "wfformat")
	c, err := workloads.Parse("file", text, workloads.Options{})
	if err != nil || !strings.Contains(said, "sizes are rounded") {
		t.Fatal(err, said)
	}
	for i, size := range sizes(firstJob(t, c.Workload, nil)) {
		if size != math.Round(exact[i]) {
			t.Fatalf("%v has become %v", exact[i], size)
		}
	}
}

func TestWriteReportsAFailedOutput(t *testing.T) {
	reader, closed := io.Pipe()
	_ = reader.Close() // which cannot fail
	for _, format := range []string{"wfformat", "dot", "yaml"} {
		if _, err := workloads.Write(closed, awkward(t), format); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: %v", format, err)
		}
	}
}
