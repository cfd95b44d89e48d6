package studies

import (
	_ "embed"
	"fmt"
	"regexp"
)

//go:embed waitawhile.yaml
var waitAwhileScenario string

func waitAwhile() Study {
	return Study{
		Name:    "wait-awhile",
		Summary: "The carbon saved by shifting jobs in time, in Germany in 2020.",
		Source: `Wiesner, Behnke, Scheinert, Gontarska and Thamsen, "Let's Wait Awhile: How Temporal Workload Shifting Can Reduce ` +
			`Carbon Emissions in the Cloud", Middleware 2021`,
		Caveats: []string{
			"The published figures are for Germany, and come from the notebooks and figures of the authors' repository.",
			"As there, the first night has no job if its window opens before the year does, and that counts as saved.",
			"The authors draw the training jobs once. Each repeat here draws them anew.",
		},
		WithoutData: "These runs are on a made-up series, so the published figures do not apply to them; give Germany's series of 2020 with --data.",
		scenario:    waitAwhileScenario,
		withData:    withIntensity,
		metrics:     []string{"carbon"},
		claims:      waitAwhileClaims,
	}
}

var madeUpIntensity = regexp.MustCompile(`carbon_intensity: .*`)

func withIntensity(scenario, path string) string {
	return madeUpIntensity.ReplaceAllLiteralString(scenario, fmt.Sprintf("carbon_intensity: {use: %q, start: 2020-01-01, step: 30min}", path))
}

// The tolerance was set before any result was seen. Do not fit it to one.
const carbonPoints = 0.5

func waitAwhileClaims(runs byPart) (claims []Claim) {
	for i, published := range []float64{1.40, 2.20, 5.46, 11.74} {
		hours := 2 * (i + 1)
		saved := runs["nightly"].pair("carbon", "workload_window", fmt.Sprint(hours*3600), "0").lead(lower)
		claims = append(claims, nearPercentage(fmt.Sprintf("nightly, within %d h, saves", hours), published, saved, carbonPoints))
	}
	for _, row := range []struct {
		due, forecastError string
		whole, interrupted float64
	}{{"next-workday", "0.05", 5.91, 7.93}, {"semi-weekly", "0.05", 14.10, 18.11}, {"next-workday", "0", 5.93, 8.16}, {"semi-weekly", "0", 14.13, 18.50}} {
		claim := func(how, broker string, published float64) Claim {
			saved := runs["training"].where("workload_due", row.due).where("noise_forecast", row.forecastError).pair("carbon", "broker", broker, "fcfs").lead(lower)
			return nearPercentage(fmt.Sprintf("%s, %s, error %s, saves", row.due, how, row.forecastError), published, saved, carbonPoints)
		}
		claims = append(claims, claim("whole", "carbon-aware", row.whole), claim("interrupted", "carbon-aware:interrupt=true", row.interrupted))
	}
	return claims
}
