package planetlab

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gridloom/gridloom/internal/input"
)

// samples are what the file of one VM holds.
type samples struct {
	shares     []float64
	title      []byte
	withMemory bool // each line has a second figure
}

// readSamples reads a CPU percentage from each line. A blank one, other than at the ends, would
// shift all later samples, and is refused. Comments and one line of text may come first.
func readSamples(file *input.File) (s samples, err error) {
	const padding = " \t\n,;\""
	var figures input.Figures
	text, number := bytes.TrimRight(file.Text, padding), 0
	for line := range bytes.Lines(text) {
		number++
		line = bytes.TrimLeft(bytes.TrimRight(line, padding), " \t\"")
		if s.shares == nil && (len(line) == 0 || bytes.HasPrefix(line, []byte("# "))) {
			continue
		}
		percent, withMemory := readLine(line, number, &figures)
		isSample := percent >= 0 && percent <= 100
		switch {
		case isSample && s.shares != nil && withMemory != s.withMemory:
			return s, file.At(number).Errorf("some lines have one figure and some two; give each the CPU, or each the CPU and the memory")
		case isSample:
			s.shares, s.withMemory = append(s.shares, percent/100), withMemory
		case s.shares == nil && s.title == nil && isTitle(line) && len(line) < len(bytes.TrimSpace(text)):
			s.title = line
		case len(line) == 0:
			return s, file.At(number).Errorf("the line is blank; give its sample, or remove it if none is missing")
		default:
			return s, file.At(number).Errorf("expected a percentage from 0 to 100, not %.40q", line)
		}
	}
	if s.shares == nil {
		return s, file.At(1).Errorf("the trace has no samples")
	} else if s.withMemory && s.cpuComesSecond() {
		return s, file.At(1).Errorf("the first of the two columns must be the CPU, but seems to be something else; remove it")
	}
	return s, file.At(0).Locate(figures.Check())
}

// readLine returns NaN unless the line is one figure or two. A lone comma is a decimal one.
func readLine(line []byte, number int, figures *input.Figures) (cpu float64, withMemory bool) {
	commasSeparate := bytes.ContainsRune(line, '.') || bytes.Contains(line, []byte(", ")) || bytes.Contains(line, []byte("%,"))
	cells := bytes.FieldsFunc(line, func(r rune) bool {
		return strings.ContainsRune(" \t;%\"", r) || r == ',' && commasSeparate
	})
	withMemory = len(cells) == 2
	if len(cells) == 0 || len(cells) > 2 || withMemory && math.IsNaN(figures.Read(cells[1], number)) {
		return math.NaN(), false
	}
	return figures.Read(cells[0], number), withMemory
}

// cpuComesSecond reports whether the title says so, or the first column only counts the lines.
func (s *samples) cpuComesSecond() bool {
	title := strings.FieldsFunc(strings.ToLower(string(s.title)), func(r rune) bool { return strings.ContainsRune(" \t,;", r) })
	if len(title) == 2 && strings.Contains(title[0], "cpu") != strings.Contains(title[1], "cpu") {
		return strings.Contains(title[1], "cpu")
	}
	for i, share := range s.shares {
		if math.Abs(100*(share-s.shares[0])-float64(i)) > 1e-9 {
			return false
		}
	}
	return len(s.shares) > 2 && s.shares[0] <= 0.01
}

// isTitle tells a name from a first sample that is missing or damaged.
func isTitle(line []byte) bool {
	missing := []string{"nan", "na", "n/a", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "null", "none", "inf"}
	first, _ := utf8.DecodeRune(line)
	word := line
	if end := bytes.IndexAny(line, " \t,;"); end >= 0 {
		word = line[:end]
	}
	return !unicode.IsDigit(first) && !strings.ContainsRune("+-.", first) && !slices.Contains(missing, strings.ToLower(string(word)))
}
