package diagram

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/units"
)

// Above these, a workflow is summed up.
const (
	mostLevels   = 48
	mostPerLevel = 120
	mostTasks    = 600
	mostEdges    = 3000
)

// levelsOf puts each task one level below the lowest of its parents.
func levelsOf(job entities.Job) (levels [][]int) {
	job.LongestPath(func(task int, above float64) float64 {
		if int(above) == len(levels) {
			levels = append(levels, nil)
		}
		levels[int(above)] = append(levels[int(above)], task)
		return above + 1
	})
	return levels
}

var numbering = lazy.Regexp(`([-_.:/ ]\d+)*[-_.:/ ]?(ID)?\d+$`) // ID as Pegasus has it

// stem is a task's name without its numbering, which tends to be its program.
func stem(name string) string { return cmp.Or(numbering().ReplaceAllString(name, ""), "task") }

func (d *Diagram) drawWorkflow(job entities.Job) {
	levels, widest, edges := levelsOf(job), 0, 0
	for _, level := range levels {
		widest = max(widest, len(level))
		for _, task := range level {
			edges += len(job.Inputs(task))
		}
	}
	if len(levels) > mostLevels || widest > mostPerLevel || len(job.Tasks()) > mostTasks || edges > mostEdges {
		d.drawLevels(job, levels)
		return
	}
	row := max(9, min(44, 300/float64(len(levels))))
	d.Height = 2*margin + row*float64(len(levels))
	stems := make([]string, len(job.Tasks()))
	for task := range stems {
		stems[task] = stem(job.Tasks()[task].Name)
	}
	paintOf, across, points := d.legend(stems), untangled(job, levels), make([]point, len(stems))
	for i, level := range levels {
		room, named := (width-2*margin)/float64(len(level)), 0.0
		for _, task := range level {
			named = max(named, 6+textWidth(shortened(job.Tasks()[task].Name, 20*letter)))
		}
		for _, task := range level {
			t := &job.Tasks()[task]
			points[task] = point{margin + (width-2*margin)*across[task], margin + row*(float64(i)+0.5)}
			b := box{points[task], min(10, 0.8*room), min(10, 0.6*row), paintOf(stems[task]), fmt.Sprintf("%s\n%v", t.Name, runTime(t))}
			if named+2 <= room && row >= 20 {
				b.Width, b.Height = named, lineHeight
				d.Labels = append(d.Labels, label{b.point, shortened(t.Name, 20*letter), 0.5, true})
			}
			d.Boxes = append(d.Boxes, b)
			d.drawInputs(job, task, points, max(0.3, min(1, 60/float64(edges))))
		}
	}
	d.Caption = "Each task waits for those above it that it is joined to."
}

func (d *Diagram) drawInputs(job entities.Job, task int, points []point, thickness float64) {
	parents := grouped(job.Inputs(task), func(input *entities.Dependency) string { return fmt.Sprint(input.Parent) })
	for _, inputs := range parents {
		parent, bytes := inputs[0].Parent, 0.0
		for _, input := range inputs {
			if input.Datum != entities.NoDatum {
				bytes += job.Data()[input.Datum].Bytes
			}
		}
		d.Lines = append(d.Lines, line{points[parent], points[task], thickness, fmt.Sprintf("%s to %s\n%v", job.Tasks()[parent].Name, job.Tasks()[task].Name, units.Bytes(bytes))})
	}
}

// untangled returns where each task lies across its level, from 0 to 1. To avoid crossings, it sorts
// the levels by the mean place of their tasks' parents, and then of their children, a few times over.
func untangled(job entities.Job, levels [][]int) []float64 {
	across, pull := make([]float64, len(job.Tasks())), make([]float64, len(job.Tasks()))
	arrange := func(level []int, others func(task int) []entities.Dependency) {
		for _, task := range level {
			sum := 0.0
			for _, d := range others(task) {
				sum += across[d.Parent+d.Child-task]
			}
			if pull[task] = across[task]; len(others(task)) > 0 {
				pull[task] = sum / float64(len(others(task)))
			}
		}
		slices.SortStableFunc(level, func(a, b int) int { return cmp.Compare(pull[a], pull[b]) })
		for i, task := range level {
			across[task] = (float64(i) + 0.5) / float64(len(level))
		}
	}
	for round := range 5 {
		for i := range levels {
			if round%2 == 0 {
				arrange(levels[i], job.Inputs)
			} else {
				arrange(levels[len(levels)-1-i], job.Outputs)
			}
		}
	}
	return across
}

// drawLevels counts the tasks of each level, or of several together.
func (d *Diagram) drawLevels(job entities.Job, levels [][]int) {
	var bars []bar
	first := 1
	for some := range slices.Chunk(levels, (len(levels)+mostBars-1)/mostBars) {
		tasks, name := slices.Concat(some...), fmt.Sprint(first)
		if first += len(some); len(some) > 1 {
			name += fmt.Sprint(" to ", first-1)
		}
		common := stem(job.Tasks()[tasks[0]].Name)
		if !slices.ContainsFunc(tasks, func(task int) bool { return stem(job.Tasks()[task].Name) != common }) {
			name += ": " + common
		}
		bars = append(bars, bar{name, len(tasks)})
	}
	d.drawBars(bars)
	d.Caption = "The tasks on its " + text.Count(len(levels), "level") + ". It is too large to draw each."
}
