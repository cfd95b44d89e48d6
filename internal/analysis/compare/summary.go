package compare

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/base/stats"
)

// A Summary is one table of brokers by metrics.
type Summary struct {
	Title, Note string
	Brokers     []string
	Columns     []Column
}

// A Column has a metric's mean for each broker of a Summary.
type Column struct {
	Head   string
	Metric Metric
	Means  []stats.Estimate
}

// IsBest reports whether a row has the best mean, or ties with it. A mean without a rival is not the best.
func (c Column) IsBest(row int) bool {
	least, rivals := math.Inf(1), 0
	for _, e := range c.Means {
		if e.Mean != nil {
			least, rivals = min(least, c.Metric.Loss(*e.Mean)), rivals+1
		}
	}
	return rivals > 1 && c.Means[row].Mean != nil && stats.Compare(c.Metric.Loss(*c.Means[row].Mean), least) == 0
}

const plusMinus = " ± "

// Table writes each mean with half the width of its interval, which is symmetric.
func (s Summary) Table() Table {
	t := Table{Title: s.Title, Note: s.Note, Header: []string{"Broker"}}
	for _, name := range s.Brokers {
		t.Rows = append(t.Rows, []string{name})
	}
	for _, c := range s.Columns {
		t.Header = append(t.Header, c.Head)
		decimals := decimalsFor(c.Means)
		for row, e := range c.Means {
			cell := noFigure
			if e.Mean != nil {
				cell = figure(*e.Mean, decimals)
			}
			if e.Low != nil && e.High != nil {
				cell += plusMinus + figure((*e.High-*e.Low)/2, decimals)
			}
			t.Rows[row] = append(t.Rows[row], cell)
		}
	}
	return t
}

// WriteLaTeX writes a file that compiles alone, or as part of a paper.
func (s Summary) WriteLaTeX(w io.Writer) error {
	const columnWidth = 50 // characters that fit in a column of two
	t, out := s.Table(), bufio.NewWriter(w)
	lines := t.lines(escapeLaTeX)
	for row, cells := range t.Rows {
		for i, c := range s.Columns {
			lines[1+row][1+i] = latexEstimate(cells[1+i], c.IsBest(row))
		}
	}
	width := 0
	for _, column := range columnWidths(slices.Concat([][]string{t.Header}, t.Rows)) {
		width += column + len(columnGap)
	}
	p, caption := latexPrinter{out: out, spansColumns: width > columnWidth}, t.Title+". "+t.Note
	fmt.Fprint(out, latexOpening)
	for rows := range slices.Chunk(lines[1:], latexHeight) {
		p.float(caption, slices.Concat(lines[:1], rows))
		caption = t.Title + ". (Continued.)"
	}
	fmt.Fprint(out, latexClosing)
	return out.Flush()
}

func latexEstimate(cell string, isBest bool) string {
	mean, margin, hasMargin := strings.Cut(cell, plusMinus)
	if cell = latexCell(mean); isBest {
		cell = `{\boldmath` + cell + "}"
	}
	if hasMargin {
		cell += ` $\pm$ ` + latexCell(margin)
	}
	return cell
}
