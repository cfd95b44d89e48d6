package table

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

// A row with a comma too many at its end is never plain, and means the same.
func TestPlainRowsMatchPlainTwin(t *testing.T) {
	read := func(text string) (jobs []entities.Job, problem string) {
		list, err := Read(&input.File{Text: []byte(text)}, nil, new(input.Notes))
		if err != nil {
			return nil, err.Error()
		}
		for job, err := range list.Workload.Jobs {
			if err != nil {
				return jobs, err.Error()
			}
			jobs = append(jobs, job)
		}
		return jobs, ""
	}
	proptest.Check(t, 200, func(r *rapid.T) {
		oneOf := func(usual string, others ...string) string {
			return append(others, usual)[min(len(others), rapid.IntRange(0, 12).Draw(r, "cell"))]
		}
		var rows []string
		for i := range 6 {
			rows = append(rows, strings.Join([]string{fmt.Sprint("t", i), oneOf("5", "1Gf", "-1"), oneOf("2", "", "NA"), oneOf("ann", "", "7.0"), oneOf("9", "", "3")}, ","))
		}
		const header = "id,work,cores,user,walltime\n"
		got, problem := read(header + strings.Join(rows, "\n"))
		want, wantProblem := read(header + strings.Join(rows, ",\n") + ",")
		if !reflect.DeepEqual(got, want) || problem != wantProblem {
			r.Fatalf("got %v, %q; want %v, %q\n%s", got, problem, want, wantProblem, strings.Join(rows, "\n"))
		}
	})
}
