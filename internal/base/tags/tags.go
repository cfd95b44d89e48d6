// Package tags says whether a host's tags meet a need.
package tags

import (
	"slices"
	"strings"
)

// Meet reports whether the tags have the need, or for one such as "p100|t4", any of its parts.
func Meet(tags []string, need string) bool {
	if slices.Contains(tags, need) {
		return true
	}
	for part := range strings.SplitSeq(need, "|") {
		if slices.Contains(tags, part) {
			return true
		}
	}
	return false
}
