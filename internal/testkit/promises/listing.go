// Package promises lists the flags, the keys of scenarios and of JSON output, and the columns of
// tables, for comparison with those of the release. A promise is one line, which stands alone, so
// that a compatible change only adds lines.
package promises

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// Check returns an error with the lines of a file that the code no longer offers.
func Check(file string, offered []string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	broken := slices.DeleteFunc(promised, func(line string) bool { return slices.Contains(offered, line) })
	if len(broken) > 0 {
		return fmt.Errorf("%s: users rely on these, which are gone or changed; see api/README.md:\n%s", file, strings.Join(broken, "\n"))
	}
	return nil
}
