package studies

import (
	_ "embed"
	"regexp"
	"strconv"

	"github.com/gridloom/gridloom/internal/base/stats"
)

//go:embed consolidation.yaml
var consolidationScenario string

// consolidation takes 9% to 12% more energy than CloudSim with that program's two accidents. CloudSim moves some VMs
// twice in a round, and leaves out the first and last 300 s. Its SLATAH is not comparable with ours, as it counts the
// target of a migration as saturated.
//
// "Where the power rises least" has two readings. We chose place=power after seeing that place=added-power does not
// give the authors' figures.
func consolidation() Study {
	return Study{
		Name:    "consolidation",
		Summary: "Consolidating a day of PlanetLab VMs, beside CloudSim's figures.",
		Source: `Beloglazov and Buyya, "Optimal Online Deterministic Algorithms and Adaptive Heuristics for Energy and Performance ` +
			`Efficient Dynamic Consolidation of Virtual Machines in Cloud Data Centers", 2012`,
		Caveats: []string{
			"The published figures are what CloudSim 5.0 gives for the day 20110303, and hold for no other.",
			"CloudSim destroys VMs that are idle twice in a row, and checks memory only at first. The physical runs do neither.",
		},
		WithoutData: "These runs are on synthetic traces, so CloudSim's figures do not apply to them; give the day 20110303 with --data.",
		scenario:    consolidationScenario,
		withData:    withTraces,
		metrics:     []string{"energy", "migrations"},
		claims:      consolidationClaims,
	}
}

var (
	madeUpTraces = regexp.MustCompile(`use: planetlab-like.*\n.*count:.*`)
	repeatsLine  = regexp.MustCompile(`(?m)^repeats:.*\n`)
)

func withTraces(scenario, path string) string {
	return madeUpTraces.ReplaceAllLiteralString(repeatsLine.ReplaceAllString(scenario, ""), "use: "+strconv.Quote(path))
}

// The first two tolerances were set before any result was seen. Do not fit any to one.
const (
	firstFitPercent      = 2
	consolidationPercent = 15
	savingPoints         = 10
)

func consolidationClaims(runs byPart) (claims []Claim) {
	const firstFit, firstFitKWh = "first-fit", 802.75
	cloudSim := []struct {
		overload        string
		kWh, migrations float64
	}{{"thr", 192.62, 26_711}, {"iqr", 189.98, 26_282}, {"mad", 185.79, 26_556}, {"lr", 163.48, 27_859}}
	kWh := func(part, broker string) stats.Estimate {
		sample := runs[part].where("broker", broker).sample("energy")
		for i := range sample.Values {
			sample.Values[i] /= 3.6e6
		}
		return sample.Mean()
	}
	// First fit places only once, when CloudSim still checks memory.
	const fitted = "of two readings of the placement rule, we took the one that gives CloudSim's figures"
	for _, setting := range []struct{ name, part, firstFitPart string }{{"with options", "overcommitted", "retired"}, {"physical", "physical", "physical"}} {
		claims = append(claims, nearFigure(setting.name+": first-fit, kWh", firstFitKWh, kWh(setting.firstFitPart, firstFit), firstFitPercent))
		for _, theirs := range cloudSim {
			name, broker := setting.name+": "+theirs.overload, "consolidate:overload="+theirs.overload
			migrations := runs[setting.part].where("broker", broker).sample("migrations").Mean()
			claims = append(claims,
				nearFigure(name+", kWh", theirs.kWh, kWh(setting.part, broker), consolidationPercent).notTested(fitted),
				nearFigure(name+", migrations", theirs.migrations, migrations, consolidationPercent).notTested(fitted))
		}
		saving := runs[setting.part].pair("energy", "broker", "consolidate:overload=thr", firstFit).lead(lower)
		claims = append(claims, nearPercentage(setting.name+": thr below first-fit by", 76, saving, savingPoints).notTested(fitted))
	}
	return claims
}
