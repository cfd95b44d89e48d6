package input

import (
	"fmt"
	"strings"
)

// Unknown returns the error for a name that is not among the known ones. It
// offers the nearest, or else lists them: all if they are few, and otherwise the first.
func Unknown(kind, name string, known []string) error {
	const mostListed, sample = 20, 8
	message := fmt.Sprintf("unknown %s %q", kind, name)
	nearest, least := "", len(name)/2+1
	for _, candidate := range known {
		if max(len(name)-len(candidate), len(candidate)-len(name)) >= least || len(name) > 200 {
			continue
		}
		if d := editDistance(strings.ToLower(name), strings.ToLower(candidate)); d < least {
			nearest, least = candidate, d
		}
	}
	switch {
	case nearest != "":
		return fmt.Errorf("%s; did you mean %q?", message, nearest)
	case len(known) > mostListed:
		return fmt.Errorf("%s; choose from %s and %d more", message, strings.Join(known[:sample], ", "), len(known)-sample)
	case len(known) > 0:
		return fmt.Errorf("%s; choose from %s", message, strings.Join(known, ", "))
	default:
		return fmt.Errorf("%s", message)
	}
}

// editDistance counts insertions, deletions, changes and swaps of neighbours.
func editDistance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			change := old[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

// IsSlip reports whether a name is one insertion, deletion, change or swap from another.
func IsSlip(name, other string) bool {
	return max(len(name)-len(other), len(other)-len(name)) <= 1 && editDistance(name, other) == 1
}
