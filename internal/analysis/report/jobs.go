package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/sweep/groups"
	"github.com/gridloom/gridloom/traces"
)

const mostGroupRows = 200

// jobSections returns a section on a run's jobs, if it has several and the result has more about them than the runs table.
func (s *source) jobSections(row *traces.Run, flags []string) ([]section, error) {
	if null.OrZero(row.Jobs) < 2 {
		return nil, nil
	}
	jobs := section{Title: "Jobs"}
	if s.Has("jobs") {
		tally, err := groups.OfRun(s.Result, row.RunID)
		if err != nil {
			return nil, err
		}
		for _, f := range figure.Responses(tally) {
			jobs.Pictures = append(jobs.Pictures, s.picture(f.Relabel(s.labels), flags...))
		}
	}
	var rows []traces.Group
	for group, err := range s.Groups() {
		if err != nil {
			return nil, err
		}
		if group.RunID > row.RunID {
			break
		} else if group.RunID == row.RunID {
			rows = append(rows, group)
		}
	}
	for _, by := range []string{traces.ByUser, traces.ByKind} {
		if of := slices.DeleteFunc(slices.Clone(rows), func(g traces.Group) bool { return g.By != by }); len(of) > 1 {
			jobs.Tables = append(jobs.Tables, groupTable(by, of, s.labels))
		}
	}
	if jobs.Pictures == nil && jobs.Tables == nil {
		return nil, nil
	}
	return []section{jobs}, nil
}

func groupTable(by string, rows []traces.Group, labels *figure.Labels) table {
	t := table{
		Title: "By " + by, Note: "Response times and slowdowns are of the jobs that are done, and came after any warm-up.", Text: 1,
		Header: []string{by, "jobs", "done", "mean response", "median", "95th", "99th", "mean slowdown", "on time", "cost"},
	}
	if len(rows) > mostGroupRows {
		slices.SortStableFunc(rows, func(a, b traces.Group) int { return cmp.Compare(b.Jobs, a.Jobs) })
		t.Note = fmt.Sprintf("The %d with the most jobs, of %s. %s", mostGroupRows, text.Count(len(rows), ""), t.Note)
		rows = rows[:mostGroupRows]
	}
	for _, g := range rows {
		cells := []string{
			clip(labels.Of(*cmp.Or(g.User, g.Kind, new("(none)"))), 80), whole(g.Jobs), whole(g.JobsDone),
			say("%s", g.MeanResponseTime, duration), say("%s", g.P50ResponseTime, duration), say("%s", g.P95ResponseTime, duration), say("%s", g.P99ResponseTime, duration),
			say("%s", g.MeanJobSlowdown, ratio), say("%s", g.JobDeadlinesMet, percent), say("%s", g.Cost, amount),
		}
		for i := range cells {
			cells[i] = cmp.Or(cells[i], "–")
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}
