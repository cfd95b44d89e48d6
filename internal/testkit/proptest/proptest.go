// Package proptest runs the project's property tests from a fixed seed.
package proptest

import (
	"flag"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/thorough"
)

// Check is rapid.Check with seed 1 and [thorough.Cases] of the given number, unless
// -rapid.seed or -rapid.checks says otherwise.
func Check(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(thorough.Cases(cases)), "rapid.nofailfile": "true"} {
		if !given(name) {
			// Setting the value directly does not mark the flag as given.
			if err := flag.Lookup(name).Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, property)
}

func given(name string) (found bool) {
	flag.Visit(func(f *flag.Flag) { found = found || f.Name == name })
	return found
}
