package story

import (
	"math"
	"net/http"
	"slices"

	"github.com/gridloom/gridloom/internal/analysis/explain"
	"github.com/gridloom/gridloom/internal/analysis/gantt"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
)

// How long the lists of an answer may be.
const (
	mostFound  = 20
	mostListed = 100
)

// search finds tasks by the parameter q, in either run, as a broker may add its own.
func (c *cache) search(r *http.Request) ([]explain.TaskName, error) {
	s, _, err := c.subjectOf(r, false)
	if err != nil {
		return nil, err
	}
	runs, err := s.runs()
	found := []explain.TaskName{}
	for i := 0; i < len(runs) && len(found) < mostFound; i++ {
		if i > 0 && len(runs[i].Log().Added) == 0 && len(runs[0].Log().Added) == 0 && runs[i].Log().Row.Tasks == runs[0].Log().Row.Tasks {
			break // it has the same tasks
		}
		for _, task := range runs[i].Search(r.FormValue("q"), mostFound) {
			if len(found) < mostFound && !slices.Contains(found, task) {
				found = append(found, task)
			}
		}
	}
	return found, err
}

type task struct {
	Tales   []tale      `json:"tales"` // by run
	Bars    *gantt.Data `json:"bars"`  // of its attempts, in the panels of the chart
	Command string      `json:"command"`
}

// A tale is a story whose lists are cut short, or why a run has none.
type tale struct {
	Title  string         `json:"title"`
	Error  string         `json:"error,omitempty"`
	Story  *explain.Story `json:"story,omitempty"`
	Waited []waited       `json:"waited"`   // in all, by cause
	Left   int            `json:"left_out"` // how many entries were cut
}

type waited struct {
	Cause   explain.Cause `json:"cause"`
	Seconds float64       `json:"seconds"`
}

// task tells of one task in each run. Its parameters are task, job and color.
func (c *cache) task(r *http.Request) (*task, error) {
	s, p, err := c.pictureOf(r, true)
	if err != nil {
		return nil, err
	}
	runs, err := s.runs()
	if err != nil {
		return nil, err
	}
	job, name := r.FormValue("job"), r.FormValue("task")
	flags := []string{"--task", name}
	if job != "" && job != name {
		flags = append(flags, "--job", job)
	}
	t := &task{Bars: gantt.New(p.begin, p.end, p.colors, nil), Command: c.command(s, flags...)}
	logs, bars := make([]*timeline.Log, len(runs)), make([][]timeline.Bar, len(runs))
	for i, run := range runs {
		logs[i] = run.Log()
		stories, err := explain.Stories(runs[i:i+1], job, name)
		if err != nil {
			t.Tales = append(t.Tales, tale{Error: err.Error(), Waited: []waited{}})
			continue
		}
		from, to := math.Inf(1), math.Inf(-1)
		for _, a := range stories[0].Attempts {
			from, to = min(from, a.Start), max(to, a.Finish)
		}
		bars[i], t.Tales = s.sides[i].chart().BarsOf(stories[0].Job, name, from, to), append(t.Tales, abridged(stories[0]))
	}
	for i, title := range titlesOf(logs) {
		t.Tales[i].Title = title
	}
	for _, one := range p.panels {
		if one.Kind == timeline.Task {
			t.Bars.Add(timeline.Panel{Bars: bars[one.run][:min(mostBars, len(bars[one.run]))]}, true)
		}
	}
	return t, nil
}

func abridged(story *explain.Story) tale {
	t := tale{Story: story, Waited: []waited{}}
	for i := range story.Attempts {
		a := &story.Attempts[i]
		for _, wait := range a.Waits {
			at := slices.IndexFunc(t.Waited, func(w waited) bool { return w.Cause == wait.Cause })
			if at < 0 {
				at, t.Waited = len(t.Waited), append(t.Waited, waited{Cause: wait.Cause})
			}
			t.Waited[at].Seconds += wait.Finish - wait.Start
		}
		a.Waits, a.Inputs = cut(a.Waits, &t.Left), cut(a.Inputs, &t.Left)
	}
	story.Attempts, story.Decisions = cut(story.Attempts, &t.Left), cut(story.Decisions, &t.Left)
	return t
}

func cut[T any](list []T, left *int) []T {
	*left += max(0, len(list)-mostListed)
	return list[:min(mostListed, len(list))]
}
