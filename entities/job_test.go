package entities_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

// The plain twin filters the list for each task, and ranks by taking the first task whose parents are all taken.
func TestAJobsIndexMatchesItsList(t *testing.T) {
	proptest.Check(t, 500, func(t *rapid.T) {
		tasks := slices.Repeat([]entities.Task{{Name: "t", Cores: 1, Nodes: 1}}, rapid.IntRange(2, 6).Draw(t, "tasks"))
		order := []int{0, 1, 2, 3, 4, 5}[:len(tasks)]
		if rapid.Bool().Draw(t, "shuffled") {
			order = rapid.Permutation(order).Draw(t, "order")
		}
		var list []entities.Dependency
		for range rapid.IntRange(1, 8).Draw(t, "dependencies") {
			child := rapid.IntRange(1, len(tasks)-1).Draw(t, "child")
			list = append(list, entities.Dependency{Parent: order[rapid.IntRange(0, child-1).Draw(t, "parent")], Child: order[child], Datum: entities.NoDatum})
		}
		job, err := entities.NewJob("j", tasks, nil, slices.Clone(list))
		if err != nil {
			t.Fatal(err)
		}
		without := func(drop func(entities.Dependency) bool) []entities.Dependency {
			return slices.DeleteFunc(slices.Clone(list), drop)
		}
		var taken []int
		for task := range tasks {
			inputs := without(func(d entities.Dependency) bool { return d.Child != task })
			outputs := without(func(d entities.Dependency) bool { return d.Parent != task })
			if !slices.Equal(job.Inputs(task), inputs) || !slices.Equal(job.Outputs(task), outputs) {
				t.Fatalf("task %d of %v has inputs %v and outputs %v", task, list, job.Inputs(task), job.Outputs(task))
			}
			next := 0
			for slices.Contains(taken, next) || slices.ContainsFunc(list, func(d entities.Dependency) bool { return d.Child == next && !slices.Contains(taken, d.Parent) }) {
				next++
			}
			if job.Rank(next) != len(taken) {
				t.Fatalf("task %d of %v has rank %d, want %d", next, list, job.Rank(next), len(taken))
			}
			taken = append(taken, next)
		}
	})
}
