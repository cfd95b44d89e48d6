package workflow

import (
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

func TestNamesAreNumberedAsByAMap(t *testing.T) {
	proptest.Check(t, 200, func(t *rapid.T) {
		table, plain := newNames(rapid.IntRange(0, 40).Draw(t, "expected")), map[string]int32{}
		for _, first := range rapid.SliceOf(rapid.IntRange(0, 200)).Draw(t, "runs") {
			for i := range rapid.IntRange(1, 20).Draw(t, "length") {
				name := strconv.Itoa(first + i)[1:] // some are empty, and some begin others
				if _, known := plain[name]; !known {
					plain[name] = int32(len(plain))
				}
				if number := table.number([]byte(name)); number != plain[name] || table.name(number) != name {
					t.Fatalf("%q has the number %d, want %d", name, number, plain[name])
				}
			}
		}
	})
}
