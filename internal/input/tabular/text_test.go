package tabular_test

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/tabular"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

func hasID(row *tabular.Row) bool { return slices.Contains(row.Cells, "id") }

// rowsOf describes each row below the header, and what was noted.
func rowsOf(text string) (rows []string) {
	t, err := tabular.FindHeader([]byte(text), tabular.CSV(), hasID)
	if err != nil {
		return []string{err.Error()}
	}
	var notes input.Notes
	for row, err := range t.Rows(&notes) {
		if err != nil {
			return append(rows, "error")
		}
		rows = append(rows, fmt.Sprintf("%d%q", row.Line, row.Cells))
	}
	return append(rows, notes.List()...)
}

func TestRowsMatchTheCSVReader(t *testing.T) {
	proptest.Check(t, 3000, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]string{"a", "é", "NA", " ", "\u00a0", ",", ";", "\t", "\n", `"`, `"NA"`, "\"a\n\n,\""})
		separator := rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator")
		text := "id" + string(separator) + "x\n" + strings.Join(rapid.SliceOfN(pieces, 0, 12).Draw(t, "text"), "")
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
		var want []string
		cells, err := reader.Read()
		for ; err == nil; cells, err = reader.Read() {
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			if line, _ := reader.FieldPos(0); line > 1 && strings.Join(cells, "") != "" {
				want = append(want, fmt.Sprintf("%d%q", line, cells))
			}
		}
		if _, failed := err.(*csv.ParseError); failed { //nolint:errorlint // it is not wrapped
			want = append(want, "error")
		}
		if got := rowsOf(text); !slices.Equal(got, want) {
			t.Fatalf("%q gives %v, want %v", text, got, want)
		}
	})
}

func TestComments(t *testing.T) {
	got := rowsOf("# id\nsep=,\nid,x\n# 5\" disks\n\"# a, b\",\n#1,2\n\"#2\",3\n#REF!,4\n")
	want := []string{`7["#2" "3"]`, `8["#REF!" "4"]`, "row that starts with # left out (2 times, first on line 5)"}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
