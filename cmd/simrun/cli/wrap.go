package cli

import (
	"go/doc/comment"
	"strings"
	"unicode/utf8"

	"github.com/gridloom/gridloom/internal/base/text"
)

// columns is the width of the terminal that the help and the lists fit.
const columns = 100

// reflow fills paragraphs and lists to the terminal's width, and keeps indented blocks as they are.
func reflow(prose string) string {
	printer := comment.Printer{TextWidth: columns, TextCodePrefix: "  "}
	return string(printer.Text(new(comment.Parser).Parse(prose)))
}

// hang returns a label, and beside it words that are filled from a column on. They begin below a label that is too long.
func hang(label string, column int, words string) string {
	label, margin := text.Printable(label), strings.Repeat(" ", column)
	if strings.TrimSpace(words) == "" {
		return label + "\n"
	}
	paragraph := &comment.Paragraph{Text: []comment.Text{comment.Plain(text.Printable(words))}}
	printer := comment.Printer{TextPrefix: margin, TextWidth: columns - column}
	filled := string(printer.Text(&comment.Doc{Content: []comment.Block{paragraph}}))
	if width := utf8.RuneCountInString(label); width+2 <= column || label == "" {
		return label + filled[width:]
	}
	return label + "\n" + filled
}

// shorten returns as many whole sentences, or else words, as fit a width.
func shorten(words string, width int) string {
	runes := []rune(words)
	if len(runes) <= width {
		return words
	}
	fitting := string(runes[:max(width, 1)])
	if end := strings.LastIndex(fitting, ". "); end > 0 {
		return fitting[:end+1]
	} else if end := strings.LastIndex(fitting, " "); end > 0 {
		return strings.TrimRight(fitting[:end], ",;:") + "…"
	}
	return string(runes[:max(width-1, 0)]) + "…"
}
