package gym

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"testing"
)

// A window is cut from jobs that were read once. Its twin is a run that reads the log with the instance's settings.
func TestAWindowIsTheRunOfItsSettings(t *testing.T) {
	log := writeLog(t, 200)
	for _, rest := range []string{
		"}", ", skip: 30, count: 150}", ", users: [0, 1], from: 100}", ", load: 1.7}", ", rebase: true}", ", offered_load: 0.9}", ", deadline_factor: 3}",
		"}\nuntil: 300", "}\nwarmup: 100", "}\nnoise: 0.4\nfailures: [{mtbf: 900, repair: 30}]", "}\nplatform: {hosts: [{name: h, count: 3, cores: 4}]}",
	} {
		text := "workload: {use: " + log + rest
		for _, split := range []string{"train", "test"} {
			c := queueOn(text)
			c.Jobs, c.Split = 20, split
			g := start(t, c)
			for seed := range int64(3) {
				p := play(t, g, seed, shortestFirst)
				requireSame(t, text, p.summary, rerun(t, newResolver(), text, "sjf", p.instance))
				if p.summary.TasksDone == 0 {
					t.Errorf("nothing is done in %v of %s", p.instance, text)
				}
			}
		}
	}
}

func TestALogIsReadOnce(t *testing.T) {
	log := writeLog(t, 50)
	c := queueOn("workload: {use: " + log + ", rebase: true}")
	c.Jobs = 10
	g := start(t, c)
	if err := os.Remove(log); err != nil {
		t.Fatal(err)
	} else if jobs := play(t, g, 7, firstIn).summary.Tasks; jobs != 10 {
		t.Errorf("the episode has %d jobs", jobs)
	}
}

// Of the jobs from 10 to 59, training has those up to 46, and the tests have two windows in the other 13.
func TestSplitsShareNoJobAndNoRepeat(t *testing.T) {
	c := queueOn("workload: {use: " + writeLog(t, 60) + ", skip: 10}\nrepeat: 4")
	c.Jobs, c.TestShare = 6, 0.25
	g, skips := start(t, c), map[any]bool{}
	for range 1000 {
		i := g.draw(&g.envs[0])
		skips[g.settings(i)["workload.skip"]] = true
		if i.repeat < 4+mostRepeats || i.repeat > 1e15 {
			t.Fatalf("training has the repeat %d", i.repeat)
		}
	}
	want := map[any]bool{}
	for skip := 10; skip+6 <= 47; skip++ {
		want[skip] = true
	}
	if !maps.Equal(skips, want) {
		t.Errorf("training skips %v", skips)
	}

	c.Split, c.Envs = "test", 2
	g = start(t, c)
	var got []string
	for range 2 {
		for env := range g.envs {
			got = append(got, fmt.Sprint(g.settings(g.draw(&g.envs[env]))))
		}
	}
	instance := func(repeat, skip int) string {
		return fmt.Sprintf("map[repeat:%d workload.count:6 workload.skip:%d]", repeat, skip)
	}
	if want := []string{instance(4, 47), instance(4, 53), instance(5, 47), instance(5, 53)}; !reflect.DeepEqual(got, want) {
		t.Errorf("the tests are %v", got)
	} else if settings := fmt.Sprint(g.testSettings()); settings != "map[sweep.workload.skip:[47 53] workload.count:6]" {
		t.Errorf("their settings are %s", settings)
	}
}

func TestJobsOfOtherWorkloads(t *testing.T) {
	const listed = "workload: {tasks: [{id: a, work: 1Gf}, {id: b, work: 2Gf, submit: 1}, {id: c, work: 1Gf, submit: 2}, {id: d, work: 1Gf, submit: 3}]}"
	for _, c := range []struct {
		text        string
		jobs, tasks int
	}{
		{"workload: lublin", 7, 7},
		{"workload: {tasks: [{id: a, work: 1Gf}, {id: b, work: 1Gf, after: [a]}]}", 3, 6},
		{"workload: {use: " + writeLog(t, 1) + "}", 0, 1},
		{listed, 0, 4},
		{listed, 2, 2},
	} {
		config := queueOn(c.text)
		config.Jobs = c.jobs
		if got := play(t, start(t, config), 1, firstIn).summary.Tasks; got != int64(c.tasks) {
			t.Errorf("%s with jobs=%d has %d tasks", c.text, c.jobs, got)
		}
	}
}
