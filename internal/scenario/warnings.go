package scenario

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gridloom/gridloom/traces"
)

// notes are the warnings on the inputs of one setup, some perhaps several times.
type notes struct {
	mu   *sync.Mutex // the resolver's
	list []string
}

// Warnings returns what readers and generators have said of the setup. A stream may add to them as it is drawn.
func (s *Setup) Warnings() (warnings []traces.Warning) {
	s.notes.mu.Lock()
	defer s.notes.mu.Unlock()
	for _, message := range s.notes.list {
		if w := (traces.Warning{Kind: traces.WarningInput, Message: message}); !slices.Contains(warnings, w) {
			warnings = append(warnings, w)
		}
	}
	return warnings
}

// warnOnce tells the user of a new warning, and notes it for the setup in any case. The caller holds the lock.
func (r *Resolver) warnOnce(warning string) {
	if r.warn != nil && !r.warned[warning] {
		r.warned[warning] = true
		r.warn(warning)
	}
	// A result must not depend on the folder from which it was made.
	for _, name := range slices.Sorted(maps.Keys(r.files)) {
		if path := r.files[name].Path; name != "-" && strings.Contains(warning, path) {
			warning = strings.ReplaceAll(warning, path, name)
		}
	}
	r.notes.list = append(r.notes.list, warning)
}
