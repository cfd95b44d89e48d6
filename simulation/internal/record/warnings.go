package record

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/traces"
)

type warnings []traces.Warning

func (w *warnings) add(kind traces.WarningKind, format string, args ...any) {
	*w = append(*w, traces.Warning{Kind: kind, Message: fmt.Sprintf(format, args...)})
}

func (w *warnings) ofBroker(name string, texts []string) {
	for _, warning := range texts {
		w.add(traces.WarningBroker, "broker %s: %s", name, text.Printable(warning))
	}
}

// A tally counts the tasks or VMs to which one thing has happened, and names the first.
type tally struct {
	count int
	first string
}

func (t *tally) add(name string) { t.count, t.first = t.count+1, cmp.Or(t.first, name) }

// someOf names the first few.
func someOf(names []string) string {
	const most = 5
	quoted := make([]string, min(len(names), most))
	for i := range quoted {
		quoted[i] = strconv.Quote(names[i])
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}
