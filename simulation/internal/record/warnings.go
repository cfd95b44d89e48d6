package record

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/traces"
	"github.com/gridloom/gridloom/units"
)

type warnings []traces.Warning

func (w *warnings) add(kind traces.WarningKind, format string, args ...any) {
	*w = append(*w, traces.Warning{Kind: kind, Message: fmt.Sprintf(format, args...)})
}

func seconds(x float64) string { return units.Seconds(x).String() }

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

// A rejection is the tasks or VMs that were rejected in one way for lack of one thing, and why the first was.
type rejection struct {
	tally
	state.Lack
	how string // it follows "rejected"
}

// rejections are in order of first use.
type rejections []rejection

func (all *rejections) add(name, how string, lack state.Lack) {
	i := slices.IndexFunc(*all, func(r rejection) bool { return r.how == how && r.Of == lack.Of })
	if i < 0 {
		i, *all = len(*all), append(*all, rejection{Lack: lack, how: how})
	}
	(*all)[i].add(name)
}

func (w *warnings) ofRejections(kind traces.WarningKind, all rejections, total int64, what string) {
	for _, r := range all {
		lack, why, detail := text.Printable(r.Of), "", ""
		if lack != "" {
			why = " for lack of " + lack
		}
		if r.Detail != "" {
			detail = ", which " + text.Printable(r.Detail)
		}
		w.add(kind, "%d of %d %s rejected%s%s; the first is %q%s", r.count, total, what, r.how, why, r.first, detail)
		(*w)[len(*w)-1].Lack = lack
	}
}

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
