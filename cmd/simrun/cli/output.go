package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"github.com/gridloom/gridloom/internal/base/text"
)

func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(text.Guard(a.stdout))
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// data is standard output for a format that has no escapes, such as CSV. A file or a
// program gets users' names as they are, and a terminal gets them guarded.
func (a *app) data() io.Writer {
	if isTerminal(a.stdout) {
		return text.Guard(a.stdout)
	}
	return a.stdout
}

// A sheet is lines of aligned cells.
type sheet struct{ writer *tabwriter.Writer }

func newSheet(w io.Writer) sheet { return sheet{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)} }

func (s sheet) row(cells ...string) {
	for i := range cells {
		cells[i] = text.Printable(cells[i])
	}
	fmt.Fprintln(s.writer, strings.TrimRight(strings.Join(cells, "\t"), "\t"))
}

func (s sheet) rowf(label, format string, args ...any) { s.row(label, fmt.Sprintf(format, args...)) }

func (s sheet) flush() error { return s.writer.Flush() }
