package figure

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gridloom/gridloom/internal/studies"
	"github.com/gridloom/gridloom/traces"
)

func TestManyClaimsAreDrawnInGroups(t *testing.T) {
	var claims []studies.Claim
	for i := range 120 {
		claims = append(claims, studies.Claim{
			Claim: fmt.Sprintf("part %d: claim %d", i/10, i), Holds: true,
			Published: traces.Cell{Kind: traces.Number, Number: 123}, Measured: traces.Cell{Kind: traces.Number, Number: 456},
		})
	}
	if few, many := ClaimPrefixes(claims[:100]), ClaimPrefixes(claims); !slices.Equal(few, []string{""}) || len(many) != 12 || many[1] != "part 1:" {
		t.Fatal(few, many)
	}
	f := Claims(claims, "part 1:")[0]
	if names := f.charts[0].Y.Names; len(names) != 10 || names[0] != "part 1: claim 10" {
		t.Error(names)
	}
	if all := texts(t, f); !slices.Contains(all, "holds") || !slices.Contains(all, "123") || !slices.Contains(all, "456") {
		t.Error(all)
	}
}
