package workloads_test

import (
	"math"
	"testing"

	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/workloads"
)

func TestNightlyJobsHaveTheirWindows(t *testing.T) {
	w, err := workloads.NightlyJobs{Jobs: 3, UsualStart: 3600, Window: 7200, Duration: 1800}.Generate(sim.Key{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var got [][2]float64
	for job, err := range w.Jobs {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, [2]float64{job.Submit() / 3600, job.Tasks()[0].Terms.Deadline / 3600})
	}
	if len(got) != 2 || got[0] != [2]float64{23, 27.5} || got[1] != [2]float64{47, 51.5} {
		t.Errorf("the jobs are from and to the hours %v", got)
	}
}

func TestTrainingJobsAreDueInTheMorning(t *testing.T) {
	// From and to which hours of the week, counted from Monday's midnight, a job ends to be due at which.
	for due, rules := range map[string][][3]float64{
		"next-workday": {{17.5, 33, 33}, {41.5, 57, 57}, {65.5, 81, 81}, {89.5, 105, 105}, {113.5, 119.5, 129}, {120, 167.5, 177}, {0, 9, 9}},
		"semi-weekly":  {{0, 9, 9}, {9.5, 81, 81}, {81.5, 167.5, 177}},
	} {
		w, err := workloads.TrainingJobs{Jobs: 1000, Duration: 14 * 86400, FirstDay: "wed", Due: due}.Generate(sim.NewKey(1), nil)
		if err != nil {
			t.Fatal(err)
		}
		for job, err := range w.Jobs {
			if err != nil {
				t.Fatal(err)
			}
			task := job.Tasks()[0]
			submit, length := math.Mod(task.Submit/3600+48, 168), task.Work/3600e9
			end := math.Mod(submit+length, 168)
			want := end
			for _, rule := range rules {
				if end >= rule[0] && end <= rule[1] {
					want = rule[2]
				}
			}
			got, clock := end+(task.Terms.Deadline-task.Submit)/3600-length, math.Mod(submit, 24)
			if got != want || submit > 120 || clock < 9 || clock > 16.5 || length < 4 || length > 89.5 {
				t.Fatalf("%s: a job of %v h arrives at hour %v, and is due at %v; want %v", due, length, submit, got, want)
			}
		}
	}
}
