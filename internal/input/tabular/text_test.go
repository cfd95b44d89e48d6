package tabular_test

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/input/tabular"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

func hasID(row *tabular.Row) bool { return slices.Contains(row.Cells, "id") }

// rowsOf describes each row below the header.
func rowsOf(text string) (rows []string) {
	t, err := tabular.FindHeader([]byte(text), tabular.CSV(), hasID)
	if err != nil {
		return []string{err.Error()}
	}
	for row, err := range t.Rows() {
		if err != nil {
			return append(rows, "error")
		}
		rows = append(rows, fmt.Sprintf("%d%q", row.Line, row.Cells))
	}
	return rows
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
	for text, want := range map[string][]string{
		"# id\nsep=,\nid,x\n# 5\" disks\n\"# a, b\",\n\"#2\",3\n#REF!,4\n": {`6["#2" "3"]`, `7["#REF!" "4"]`},
		"label,id\n#1,a\n# note\n#2,b\n":                                   {`2["#1" "a"]`, `4["#2" "b"]`},
		"label,id\nx,a\n#2,b\n":                                            {`2["x" "a"]`, "error"},
		"#,id\n1,a\n":                                                      {`2["1" "a"]`},
	} {
		if got := rowsOf(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %v, want %v", text, got, want)
		}
	}
}
