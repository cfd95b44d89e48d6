package compare

import (
	"fmt"
	"io"
	"strings"

	"github.com/gridloom/gridloom/internal/base/text"
)

type markdownPrinter struct{ out io.Writer }

func (p markdownPrinter) heading(s string)   { fmt.Fprintf(p.out, "## %s\n\n", escapeMarkdown(s)) }
func (p markdownPrinter) paragraph(s string) { fmt.Fprintf(p.out, "%s\n\n", escapeMarkdown(s)) }

// command is an indented block, which unlike a fenced one no text can close.
func (p markdownPrinter) command(s string) { fmt.Fprintf(p.out, "    %s\n\n", text.Printable(s)) }

func (p markdownPrinter) table(t Table) {
	fmt.Fprintf(p.out, "### %s\n\n", escapeMarkdown(t.Title))
	p.paragraph(t.Note)
	if len(t.Rows) == 0 {
		return
	}
	lines := t.lines(escapeMarkdown)
	var rules []string
	for _, width := range align(lines) {
		rules = append(rules, strings.Repeat("-", max(1, width-1))+":")
	}
	rules[0] = strings.Repeat("-", len(rules[0]))
	for _, line := range append([][]string{lines[0], rules}, lines[1:]...) {
		fmt.Fprintf(p.out, "| %s |\n", strings.Join(line, " | "))
	}
	fmt.Fprintln(p.out)
}

// escapeMarkdown is for text that does not begin a line. It leaves an interval's
// brackets alone, as they make a link only before a parenthesis.
func escapeMarkdown(s string) string {
	var escaped strings.Builder
	var previous rune
	for _, r := range text.Printable(s) {
		if strings.ContainsRune("\\`*_<>|&~$#", r) || r == '(' && previous == ']' {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
		previous = r
	}
	return escaped.String()
}
