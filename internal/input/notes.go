package input

import (
	"fmt"
	"strings"
)

// Notes counts what a reader mended or left out, so that one warning can tell
// all of it. The zero value is empty.
type Notes struct{ notes []note }

type note struct {
	what        string
	count, line int
}

// Add counts one occurrence of what, such as "negative run time taken as 0".
func (n *Notes) Add(line int, what string) {
	for i := range n.notes {
		if n.notes[i].what == what {
			n.notes[i].count++
			return
		}
	}
	n.notes = append(n.notes, note{what, 1, line})
}

// List describes each kind of occurrence, in the order first met.
func (n *Notes) List() []string {
	list := make([]string, len(n.notes))
	for i, note := range n.notes {
		list[i] = fmt.Sprintf("%s (line %d)", note.what, note.line)
		if note.line == 0 {
			list[i] = note.what
		} else if note.count > 1 {
			list[i] = fmt.Sprintf("%s (%d times, first on line %d)", note.what, note.count, note.line)
		}
	}
	return list
}

func (n *Notes) String() string { return strings.Join(n.List(), "; ") }
