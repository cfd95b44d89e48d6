package workflow

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

func label(n int) []byte { return fmt.Append(nil, n) }

// build makes a workflow in which task i writes each of its files at size i.
func build(reads, writes [][]int, edges [][2]int) (entities.Job, error) {
	b := NewBuilder(&input.File{Path: "dir/flow.json.gz"}, &input.Notes{})
	for _, e := range edges {
		b.AddEdge(b.TaskID(label(e[0])), b.TaskID(label(e[1])), 1)
	}
	for task := range reads {
		var uses []Use
		for i, file := range slices.Concat(reads[task], writes[task]) {
			uses = append(uses, Use{File: b.FileID(label(file)), Writes: i >= len(reads[task]), Bytes: float64(task)})
		}
		if err := b.AddTask(b.TaskID(label(task)), 1, uses); err != nil {
			return entities.Job{}, err
		}
	}
	return b.Job("", Options{ReferenceSpeed: 1})
}

func TestDependenciesMatchPlainTwin(t *testing.T) {
	const tasks, files = 6, 4
	proptest.Check(t, 500, func(t *rapid.T) {
		lists := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, files-1), 0, 4), tasks, tasks)
		reads, writes := lists.Draw(t, "reads"), lists.Draw(t, "writes")
		edges := rapid.SliceOf(rapid.Custom(func(t *rapid.T) [2]int {
			child := rapid.IntRange(1, tasks-1).Draw(t, "child")
			return [2]int{rapid.IntRange(0, child-1).Draw(t, "parent"), child}
		})).Draw(t, "edges")

		want, products := map[string]int{}, map[[2]int]bool{}
		for _, e := range edges {
			bare := true
			for file := range files {
				if slices.Contains(writes[e[0]], file) && slices.Contains(reads[e[1]], file) {
					want[fmt.Sprint(e, file, e[0])], products[[2]int{e[0], file}], bare = 1, true, false
				}
			}
			if bare {
				want[fmt.Sprint(e)] = 1
			}
		}

		job, err := build(reads, writes, edges)
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]int{}
		for task := range tasks {
			for _, d := range job.Inputs(task) {
				key := fmt.Sprint([2]int{d.Parent, d.Child})
				if d.Datum != entities.NoDatum {
					key += fmt.Sprintf(" %s %v", job.Data()[d.Datum].Name, job.Data()[d.Datum].Bytes)
				}
				got[key]++
			}
		}
		if diff := cmp.Diff(want, got); diff != "" || len(job.Data()) != len(products) {
			t.Fatalf("%d data, want %d; dependencies (-plain +fast):\n%s", len(job.Data()), len(products), diff)
		}
	})
}

// Quadratic matching would need 10¹⁰ steps for either half of this.
func TestWideWorkflow(t *testing.T) {
	const width, common = 100_000, -1
	reads, writes := make([][]int, 2*width+1), make([][]int, 2*width+1)
	var edges [][2]int
	for i := range width {
		// The last task reads a file from each; each has a child for the name that all write.
		writes[i], reads[width+i] = []int{i, common}, []int{common}
		reads[2*width] = append(reads[2*width], i)
		edges = append(edges, [2]int{i, width + i}, [2]int{i, 2 * width})
	}
	job, err := build(reads, writes, edges)
	if err != nil {
		t.Fatal(err)
	}
	if data, joined := len(job.Data()), len(job.Inputs(2*width)); data != 2*width || joined != width || job.Name() != "flow" {
		t.Errorf("job %q has %d data and a join of %d", job.Name(), data, joined)
	}
}

func TestInputsThatGrowFasterThanTheFileAreRefused(t *testing.T) {
	const n = 400 // n parents write the same n files, which each of n children reads
	reads, writes, all := make([][]int, 2*n), make([][]int, 2*n), make([]int, n)
	var edges [][2]int
	for i := range n {
		all[i], writes[i], reads[n+i] = i, all, all
		for parent := range n {
			edges = append(edges, [2]int{parent, n + i})
		}
	}
	if _, err := build(reads, writes, edges); !input.IsError(err) || !strings.Contains(err.Error(), "over 50000000 inputs") {
		t.Errorf("got %v", err)
	}
}
