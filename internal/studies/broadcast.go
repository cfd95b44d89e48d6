package studies

import (
	_ "embed"
	"fmt"
)

//go:embed broadcast.yaml
var broadcastScenario string

// broadcast takes a flit as a byte. On its exclusive network a send holds its links during its overheads too. The
// four settings that we tried afterwards on the other networks are 2 and 8 classes at both sizes. On fair, labs beats
// ecef only with 10,240 bytes and 2 classes.
func broadcast() Study {
	return Study{
		Name:    "broadcast",
		Summary: "LABS against seven other broadcasts, on random switched networks of mixed speeds.",
		Source:  "Hsu, NSC project report 97-2221-E-216-011-MY3, 2011, section 3.2",
		Caveats: []string{
			"The report only sketches LABS, and its text gives neither its rivals nor its networks. All three are our reading.",
		},
		scenario: broadcastScenario,
		metrics:  []string{"makespan"},
		claims:   broadcastClaims,
	}
}

func broadcastClaims(runs byPart) (claims []Claim) {
	for _, bytes := range []string{"2048", "10240"} {
		var growing []Claim
		for _, rival := range []string{"flat", "binomial", "pipeline", "fnf", "fef", "ecef", "lookahead"} {
			at := func(classes int) pairs {
				return runs[only].where("workload_bytes", bytes).where("platform_classes", fmt.Sprint(classes)).pair("makespan", "broker", "labs", rival)
			}
			var leading []Claim
			for classes := 2; classes <= 8; classes++ {
				leading = append(leading, leads(fmt.Sprint(classes, " classes, by"), at(classes), lower))
			}
			claims = append(claims, allOf(bytes+" bytes: labs below "+rival, leading))
			growing = append(growing, leadGrows("over "+rival+", by", at(2), at(8)))
		}
		claims = append(claims, allOf(bytes+" bytes: its lead grows from 2 classes to 8", growing))
	}
	return claims
}

// leadGrows claims that the first of the pairs is lower by more in one setting than in another.
func leadGrows(claim string, before, after pairs) Claim {
	c := Claim{Claim: claim, Published: text("above 0"), Unit: " points", Rule: "the 95% interval of the later lead lies wholly above that of the earlier"}
	if a, b := before.lead(lower), after.lead(lower); a.Low != nil && b.Low != nil {
		c.Measured, c.N, c.Holds = number(*b.Mean-*a.Mean), min(a.N, b.N), *b.Low > *a.High
	}
	return c
}
