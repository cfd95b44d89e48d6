package compare

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/gridloom/gridloom/internal/base/text"
)

// Only a document class defines \section, so the file can tell whether it is alone.
const (
	latexOpening = `% Compile this file, or \input it into a document that has \usepackage{booktabs}.
\ifdefined\section\else
  \documentclass{article}\usepackage{booktabs}\usepackage[margin=2cm]{geometry}
  \def\gridloomend{\end{document}}\begin{document}
\fi

`
	latexClosing = "\\ifdefined\\gridloomend\\expandafter\\gridloomend\\fi\n"

	latexWidth  = 95 // characters that fit between those margins
	latexHeight = 45 // rows that fit on a page, as a float is not broken
	latexFloats = 16 // LaTeX fails when too many wait for a page
)

// A latexPrinter puts a heading into the captions, since tables float away from it.
type latexPrinter struct {
	out    io.Writer
	group  string
	floats int

	spansColumns bool // its tables go across a page of two columns
}

func (p *latexPrinter) heading(s string) { p.group = s + ": " }

func (p *latexPrinter) paragraph(s string) {
	fmt.Fprintf(p.out, "\\noindent %s\\par\\smallskip\n\n", escapeLaTeX(s))
}

func (p *latexPrinter) command(s string) {
	fmt.Fprintf(p.out, "{\\raggedright\\small\\ttfamily %s\\par}\\smallskip\n\n", escapeLaTeX(s))
}

func (p *latexPrinter) table(t Table) {
	caption := p.group + t.Title + ". " + t.Note
	if len(t.Rows) == 0 {
		p.paragraph(caption)
	}
	continued := ""
	for _, band := range t.bands(latexWidth) {
		for rows := band.Rows; len(rows) > 0; rows, continued = rows[len(band.Rows):], " (Continued.)" {
			band.Rows = rows[:min(len(rows), latexHeight)]
			p.float(caption+continued, band.lines(latexCell))
		}
	}
}

func (p *latexPrinter) float(caption string, lines [][]string) {
	if p.floats++; p.floats%latexFloats == 0 {
		fmt.Fprint(p.out, "\\clearpage\n\n")
	}
	environment := "table"
	if p.spansColumns {
		environment = "table*"
	}
	fmt.Fprintf(p.out, "\\begin{%s}[htbp]\n\\centering\\small\n\\caption{%s}\n\\smallskip\n", environment, escapeLaTeX(caption))
	fmt.Fprintf(p.out, "\\begin{tabular}{l%s}\n\\toprule\n", strings.Repeat("r", len(align(lines))-1))
	for i, line := range lines {
		fmt.Fprintf(p.out, "%s \\\\\n", strings.Join(line, " & "))
		if i == 0 {
			fmt.Fprintln(p.out, `\midrule`)
		}
	}
	fmt.Fprintf(p.out, "\\bottomrule\n\\end{tabular}\n\\end{%s}\n\n", environment)
}

var (
	figureCell = regexp.MustCompile(`^[-+<]?\d[\d.]*(e[-+]\d+)?%?$|^\[[-+\d.e]+, [-+\d.e]+\]$`)
	exponent   = regexp.MustCompile(`e\+?(-?)0*(\d+)`)
)

// latexCell sets figures as mathematics, for true minus signs and powers of ten.
func latexCell(s string) string {
	if s == noFigure {
		return "--"
	} else if !figureCell.MatchString(s) {
		return escapeLaTeX(s)
	}
	s = exponent.ReplaceAllString(s, `{\cdot}10^{$1$2}`)
	return "$" + strings.ReplaceAll(s, "%", `\%`) + "$"
}

// escapeLaTeX gives ASCII that any engine sets with its default fonts. A character
// that those lack is spelled as its code point.
func escapeLaTeX(s string) string {
	var escaped strings.Builder
	var previous rune
	for _, r := range text.Printable(s) {
		if r == '-' && previous == '-' { // not a dash
			escaped.WriteString("{}")
		}
		escaped.WriteString(latexRune(r))
		previous = r
	}
	return escaped.String()
}

func latexRune(r rune) string {
	switch r {
	case '&', '%', '$', '#', '_', '{', '}':
		return `\` + string(r)
	case '[', ']', '*': // they would be arguments of the \\ before them
		return "{" + string(r) + "}"
	case '\\':
		return `\textbackslash{}`
	case '~':
		return `\textasciitilde{}`
	case '^':
		return `\textasciicircum{}`
	case '<':
		return `\textless{}`
	case '>':
		return `\textgreater{}`
	case '|':
		return `\textbar{}`
	case '`':
		return `\textasciigrave{}`
	case '\'':
		return `\textquotesingle{}`
	case '"':
		return `\texttt{\char34}`
	case '†':
		return `\dag{}`
	case 'µ': // the prefix, which is not the Greek letter's code point
		r = 'μ'
	}
	if r >= 'α' && r <= 'ω' && r != 'ο' {
		const greek = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma tau upsilon varphi chi psi omega"
		return `$\` + strings.Fields(greek)[r-'α'] + "$"
	}
	if r <= unicode.MaxASCII {
		return string(r)
	}
	const marks, accents = "\u0300\u0301\u0302\u0303\u0308\u030a\u030b\u030c\u0327", "`'^~\"rHvc"
	if parts := []rune(norm.NFD.String(string(r))); len(parts) == 2 && parts[0] <= unicode.MaxASCII {
		for i, mark := range []rune(marks) {
			if mark == parts[1] {
				return fmt.Sprintf(`\%c{%c}`, accents[i], parts[0])
			}
		}
	}
	return fmt.Sprintf("(%U)", r)
}
