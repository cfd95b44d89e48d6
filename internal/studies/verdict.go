package studies

import (
	"fmt"
	"slices"
)

// Verdict says whether the claim holds: "yes", "no" or "not tested".
func (c Claim) Verdict() string {
	switch {
	case c.NotTested != "":
		return "not tested"
	case c.Holds:
		return "yes"
	}
	return "no"
}

// notTested marks a claim that meets its rule by construction, or by a fit, and its parts.
// One that misses its rule even so still fails.
func (c Claim) notTested(because string) Claim {
	return c.setAside(because, func(c Claim) bool { return c.Holds })
}

// onStandIn marks a claim that was measured on made-up data, and its parts, whether or not they meet their rules.
func (c Claim) onStandIn() Claim {
	return c.setAside("the data are made up", func(c Claim) bool { return c.N > 0 })
}

// unlessMeasured marks a claim that lacks its runs, and such parts. One with a part that was measured and fails still fails.
func (c Claim) unlessMeasured() Claim {
	return c.setAside("the result lacks runs that it needs", func(c Claim) bool { return c.Measured.Kind == "" && !c.isRefuted() })
}

func (c Claim) isRefuted() bool {
	return c.Measured.Kind != "" && c.Verdict() == "no" || slices.ContainsFunc(c.Parts, Claim.isRefuted)
}

func (c Claim) setAside(because string, applies func(Claim) bool) Claim {
	if applies(c) {
		c.Holds, c.NotTested = false, because
	}
	c.Parts = slices.Clone(c.Parts)
	for i, part := range c.Parts {
		c.Parts[i] = part.setAside(because, applies)
	}
	return c
}

// timed marks a claim about wall-clock time, whose verdict no test can pin.
func (c Claim) timed() Claim {
	c.byClock = true
	return c
}

// A Score counts claims by their verdicts.
type Score struct{ Held, Tested, NotTested int }

// Score counts the claims, but not their parts.
func (f *Findings) Score() Score { return scoreOf(f.Claims) }

func scoreOf(claims []Claim) (s Score) {
	for _, c := range claims {
		if c.NotTested != "" {
			s.NotTested++
			continue
		}
		s.Tested++
		if c.Holds {
			s.Held++
		}
	}
	return s
}

// OutOf returns the words that follow the number of claims that hold.
func (s Score) OutOf() string {
	if s.NotTested == 0 {
		return fmt.Sprintf("of %d", s.Tested)
	}
	return fmt.Sprintf("of %d, with %d more not tested", s.Tested, s.NotTested)
}
