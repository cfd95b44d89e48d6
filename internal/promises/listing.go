// Package promises lists what every later release must keep: the Go API, the flags, the
// keys of scenarios and of JSON output, and the columns of tables. A promise is one line, which
// stands alone, so that a compatible change only adds lines.
package promises

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// AddCommand appends what is new to the listings.
const AddCommand = "go test ./cmd/simrun/cli -run Promises -promise"

// Check compares what the code offers with the listing in a file. A line of the file that is
// no longer offered is an error. So is a new one, unless add is set: it is then appended.
func Check(file string, offered []string, add bool) error {
	text, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	broken, added := without(promised, offered), without(offered, promised)
	switch {
	case broken != nil:
		return fmt.Errorf("%s: users rely on these, which are gone or changed; keep them, and add anything new beside them:\n%s%s", file, marked("- ", broken), marked("+ ", added))
	case added == nil:
		return nil
	case !add:
		return fmt.Errorf("%s lacks these; if every later release is to keep them, run\n\t%s\n%s", file, AddCommand, marked("+ ", added))
	}
	return os.WriteFile(file, []byte(marked("", slices.Concat(promised, added))), 0o666)
}

// without returns the lines that are not among the others, sorted and once each.
func without(lines, others []string) (rest []string) {
	others = slices.Sorted(slices.Values(others))
	for _, line := range lines {
		if _, found := slices.BinarySearch(others, line); !found {
			rest = append(rest, line)
		}
	}
	slices.Sort(rest)
	return slices.Compact(rest)
}

func marked(mark string, lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(mark + line + "\n")
	}
	return text.String()
}
