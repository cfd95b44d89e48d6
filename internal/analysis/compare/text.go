package compare

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/gridloom/gridloom/internal/base/text"
)

const (
	textWidth  = 99
	textIndent = "  "
)

type textPrinter struct{ out io.Writer }

func (p textPrinter) heading(s string) {
	s = "== " + text.Printable(s) + " "
	fmt.Fprintf(p.out, "\n%s%s\n", s, strings.Repeat("=", max(2, 72-utf8.RuneCountInString(s))))
}

func (p textPrinter) paragraph(s string) { p.wrap("", s) }

// command is not wrapped, so that it can be pasted.
func (p textPrinter) command(s string) { fmt.Fprintln(p.out, textIndent+textIndent+text.Printable(s)) }

func (p textPrinter) table(t Table) {
	fmt.Fprintf(p.out, "\n%s\n", text.Printable(t.Title))
	p.wrap(textIndent, t.Note)
	for _, band := range t.bands(textWidth - len(textIndent)) {
		fmt.Fprintln(p.out)
		lines := band.lines(text.Printable)
		var rules []string
		for _, width := range align(lines) {
			rules = append(rules, strings.Repeat("-", width))
		}
		for _, line := range append([][]string{lines[0], rules}, lines[1:]...) {
			fmt.Fprintln(p.out, textIndent+strings.Join(line, columnGap))
		}
	}
}

func (p textPrinter) wrap(firstIndent, s string) {
	words := strings.Split(text.Printable(s), " ")
	line := firstIndent + words[0]
	for _, word := range words[1:] {
		if utf8.RuneCountInString(line)+1+utf8.RuneCountInString(word) > textWidth {
			fmt.Fprintln(p.out, line)
			line = textIndent + word
		} else {
			line += " " + word
		}
	}
	fmt.Fprintln(p.out, line)
}
