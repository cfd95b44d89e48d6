package alea

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/tabular"
)

// Find returns the line of the first cluster, if that is near the top of a text.
func Find(text []byte) (line int, found bool) {
	t, err := findClusters(text)
	if err != nil {
		return 0, false
	}
	return t.First.Line, true
}

func findClusters(text []byte) (*tabular.Table, error) {
	if input.IsParquet(text) {
		return nil, tabular.ErrNotFound
	}
	dialect := tabular.Dialect{Separators: ",;\t ", Comments: "#;"}
	t, err := tabular.FindRow(text, dialect, func(row *tabular.Row) bool { return isCluster(row.Cells) })
	if err != nil || t.Title == 0 {
		return t, err
	}
	dialect.Separators = string(t.First.Separator)
	return tabular.FindRow(text, dialect, func(row *tabular.Row) bool { return isCluster(row.Cells) || isDamaged(row) })
}

func isCluster(cells []string) bool {
	return len(cells) >= 5 && isNumber(cells[0]) && hasLetter(cells[1]) && isNumber(cells[2]) && isNumber(cells[3])
}

// isDamaged reports whether a line is no title: it begins with a number in a cell of its own, or ends with four.
func isDamaged(row *tabular.Row) bool {
	cells := row.Filled()
	return len(cells) > 1 && isNumber(cells[0]) && row.Separator != tabular.Spaces ||
		len(cells) > 4 && !slices.ContainsFunc(cells[len(cells)-4:], func(cell string) bool { return !isNumber(cell) })
}

// cellsOf lets spaces stand in for tabs on a line that has none.
func cellsOf(row *tabular.Row) []string {
	cells := row.Filled()
	if len(cells) == 1 && row.Separator == '\t' {
		return tabular.Split(cells[0], tabular.Spaces)
	}
	return cells
}

// isNumber takes a comma for a point. Whether it is one is found out when the figure is read.
func isNumber(text string) bool {
	_, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return err == nil
}

func hasLetter(text string) bool {
	return strings.Trim(text, "0123456789+-.,eE") != "" || strings.EqualFold(text, "e")
}
