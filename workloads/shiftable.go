package workloads

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/units"
)

// The workloads of Wiesner et al., "Let's Wait Awhile", Middleware 2021. Time 0 is a midnight.

const (
	oneHour = 3600.0
	oneDay  = 24 * oneHour
)

// NightlyJobs generates a job for each night, which may start within a window around its usual time.
type NightlyJobs struct {
	Jobs           int           `default:"365" min:"1" max:"1e6" doc:"nights; one whose window opens before time 0 has no job"`
	UsualStart     units.Seconds `default:"1h" doc:"after midnight"`
	Window         units.Seconds `doc:"how much earlier or later a job may start"`
	Duration       units.Seconds `default:"30min" doc:"of each job, at the reference speed"`
	ReferenceSpeed units.Speed   `default:"1Gf" doc:"turns times into work"`
}

// Generate returns the workload, which is not random.
func (n NightlyJobs) Generate(sim.Key, *Target) (*entities.Workload, error) {
	var all []dueJob
	for night := range n.Jobs {
		usual, window, length := float64(night)*oneDay+float64(n.UsualStart), float64(n.Window), float64(n.Duration)
		if usual >= window {
			all = append(all, dueJob{usual - window, length, usual + window + length})
		}
	}
	if all == nil {
		return nil, errors.New("the window of every night opens before time 0; give more jobs, or a shorter window")
	}
	return dueWorkload(all, n.ReferenceSpeed), nil
}

// TrainingJobs generates long jobs that are submitted in office hours, and whose results are not needed until a later morning.
//
// A job's deadline follows from when it would end if it started at once. Semi-weekly, it is the next Monday or
// Thursday at 09:00. Otherwise a job that would end on a weekend is due on Monday at 09:00. One that would end before
// 09:00 or after 17:00 is due at the next 09:00, even on a Friday, as in the paper. Any other is due when it would
// end.
type TrainingJobs struct {
	Jobs           int           `default:"3387" min:"1" max:"1e7" doc:"how many arrive"`
	Duration       units.Seconds `default:"366d" doc:"they arrive on the weekdays that begin within this time"`
	FirstDay       string        `default:"wed" choices:"mon,tue,wed,thu,fri" doc:"the day of time 0"`
	Due            string        `default:"next-workday" choices:"next-workday,semi-weekly" doc:"the morning after a job would end, or the next Monday or Thursday"`
	ReferenceSpeed units.Speed   `default:"1Gf" doc:"turns times into work"`
}

// Generate draws the workload. A job arrives on a half hour from 09:00 to 16:30, and takes 4 to 89.5 hours, in half hours.
func (t TrainingJobs) Generate(key sim.Key, _ *Target) (*entities.Workload, error) {
	const halfHour, mostDays = oneHour / 2, 1e6
	first := slices.Index([]string{"mon", "tue", "wed", "thu", "fri"}, cmp.Or(t.FirstDay, "wed"))
	days := math.Ceil(float64(t.Duration) / oneDay)
	if first < 0 || t.Jobs < 1 || !(days >= 1 && days <= mostDays) {
		return nil, errors.New("first_day must be from mon to fri, jobs at least 1, and duration above 0 and at most a million days")
	}
	random, all := key.Rand(), make([]dueJob, t.Jobs)
	for i := range all {
		day := random.IntN(int(days))
		for (first+day)%7 >= saturday {
			day = random.IntN(int(days))
		}
		submit, length := float64(day)*oneDay+float64(18+random.IntN(16))*halfHour, float64(8+random.IntN(172))*halfHour
		all[i] = dueJob{submit, length, t.deadline(submit+length, first)}
	}
	slices.SortStableFunc(all, func(a, b dueJob) int { return cmp.Compare(a.submit, b.submit) })
	return dueWorkload(all, t.ReferenceSpeed), nil
}

// The days of the week.
const monday, thursday, saturday = 0, 3, 5

// deadline returns that of a job that would end at a time if it started at once.
func (t TrainingJobs) deadline(end float64, firstDay int) float64 {
	const opens, closes = 9 * oneHour, 17 * oneHour
	today := int(end / oneDay)
	nextMorning := func(on func(weekday int) bool) float64 {
		for day := today; ; day++ {
			if morning := float64(day)*oneDay + opens; morning >= end && on((firstDay+day)%7) {
				return morning
			}
		}
	}
	switch clock := math.Mod(end, oneDay); {
	case t.Due == "semi-weekly":
		return nextMorning(func(weekday int) bool { return weekday == monday || weekday == thursday })
	case (firstDay+today)%7 >= saturday:
		return nextMorning(func(weekday int) bool { return weekday == monday })
	case clock < opens || clock > closes: // the paper has this on a Friday evening too
		return nextMorning(func(int) bool { return true })
	default:
		return end
	}
}

type dueJob struct{ submit, length, deadline float64 }

func dueWorkload(all []dueJob, speed units.Speed) *entities.Workload {
	w := &entities.Workload{Tasks: len(all)}
	w.Jobs = func(yield func(entities.Job, error) bool) {
		blocks := newBlocks()
		for i, j := range all {
			one := blocks.task()
			one[0] = entities.Task{
				Name: blocks.numbered("j", i+1), Work: j.length * cmp.Or(float64(speed), DefaultReferenceSpeed), Submit: j.submit, Cores: 1, Nodes: 1, Position: i,
				Terms: &entities.Terms{Deadline: j.deadline},
			}
			if job, err := entities.NewJob(one[0].Name, one, nil, nil); !yield(job, err) || err != nil {
				return
			}
		}
	}
	return w
}
