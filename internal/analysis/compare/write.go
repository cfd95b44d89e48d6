package compare

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/gridloom/gridloom/internal/base/text"
)

// Formats returns the formats of [Result.Write].
func Formats() []string { return []string{"text", "markdown", "csv", "latex", "json"} }

// CheckFormat returns an input error unless format is one of [Formats].
func CheckFormat(format string) error {
	if !slices.Contains(Formats(), format) {
		return unknown("format", format, Formats())
	}
	return nil
}

// Write writes the comparison in one of [Formats].
func (r *Result) Write(w io.Writer, format string) (err error) {
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	switch format {
	case "text":
		r.print(textPrinter{out})
	case "markdown":
		r.print(markdownPrinter{out})
	case "latex":
		fmt.Fprint(out, latexOpening)
		r.print(&latexPrinter{out: out})
		fmt.Fprint(out, latexClosing)
	case "csv":
		err = r.writeCSV(out)
	case "json":
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(r)
	default:
		err = CheckFormat(format)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// A printer is a format for people. It gets plain text, and escapes all of it.
type printer interface {
	heading(text string)
	paragraph(text string)
	command(text string)
	table(t Table)
}

// Heading says what is compared, and on how many runs.
func (r *Result) Heading() string {
	g := r.Overall
	return fmt.Sprintf("%s: %s of %s on %s, in %s.%s", r.Metric.describe(),
		text.Count(r.Runs, "run"), text.Count(len(g.Brokers), "broker"), text.Count(g.Instances, "instance"), text.Count(g.Draws, "draw"), g.filter())
}

func (r *Result) print(p printer) {
	p.paragraph(r.Heading())
	for _, warning := range r.Warnings {
		p.paragraph("Warning: " + warning + ".")
	}
	for _, f := range r.Failures {
		p.paragraph(fmt.Sprintf("First failure of %s, in run %d: %s", f.Broker, f.RunID, f.Error))
		if f.Command != "" {
			p.command(f.Command)
		}
	}
	for _, group := range slices.Concat([]Group{r.Overall}, r.Groups) {
		if len(r.By) > 0 {
			p.heading(r.Label(group))
		}
		for _, t := range r.Tables(group) {
			p.table(t)
		}
	}
}
