package figure

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/gridloom/gridloom/internal/studies"
	"github.com/gridloom/gridloom/traces"
)

// Claims draws those of a study's claims that we measure as a number: published
// figures, published percentages, and leads of one broker over another. It takes the
// claims whose names begin with a prefix.
func Claims(claims []studies.Claim, prefix string) (figures []Figure) {
	var plain, percentages, leads []studies.Claim
	for _, c := range leaves("", claims) {
		switch {
		case c.Measured.Kind != traces.Number || !strings.HasPrefix(c.Claim, prefix):
		case c.Published.Kind != traces.Number:
			leads = append(leads, c)
		case c.Unit == "%":
			percentages = append(percentages, c)
		default:
			plain = append(plain, c)
		}
	}
	const beside = "Ours have 95% confidence intervals. Whether a claim holds goes by its rule."
	if plain != nil {
		figures = append(figures, New("published", "Published figures beside ours", beside, figuresChart(plain)))
	}
	if percentages != nil {
		figures = append(figures, New("percentages", "Published percentages beside ours", beside, claimsChart("Percent", percentages, nil)))
	}
	if leads != nil {
		figures = append(figures, New("leads", "Claims without a published figure",
			"What we measure, with 95% confidence intervals; an arrow is beyond the axis. Whether a claim holds goes by its rule.", leadsChart(leads)))
	}
	for i := range figures {
		figures[i].Width = TwoColumns
	}
	return figures
}

// ClaimPrefixes returns the prefixes by which to draw all claims: the empty one or, if they would not
// fit a page or two, what their names have before a colon.
func ClaimPrefixes(claims []studies.Claim) (prefixes []string) {
	const mostRows, leastMeanRows = 100, 4
	all := slices.DeleteFunc(leaves("", claims), func(c studies.Claim) bool { return c.Measured.Kind != traces.Number })
	for _, c := range all {
		if prefix := strings.SplitAfter(c.Claim, ":")[0]; !slices.Contains(prefixes, prefix) {
			prefixes = append(prefixes, prefix)
		}
	}
	if len(all) <= mostRows || len(all) < leastMeanRows*len(prefixes) {
		return []string{""}
	}
	return prefixes
}

// leaves returns the claims that have no parts, each named after those that it is a part of.
func leaves(prefix string, claims []studies.Claim) (all []studies.Claim) {
	for _, c := range claims {
		if c.Claim = prefix + strings.TrimSuffix(strings.TrimSuffix(c.Claim, " by"), ","); c.Parts == nil {
			all = append(all, c)
		}
		all = append(all, leaves(c.Claim+": ", c.Parts)...)
	}
	return all
}

// figuresChart shows ratios if the figures are of sizes that one axis cannot tell apart.
func figuresChart(claims []studies.Claim) Chart {
	published := noRange("", "")
	for _, c := range claims {
		published.cover(c.Published.Number)
	}
	if published.Min > 0 && published.Max > 20*published.Min {
		return claimsChart("Ratio to the published figure", claims, func(c studies.Claim) float64 { return c.Published.Number })
	}
	return claimsChart("Value", claims, nil)
}

func leadsChart(claims []studies.Claim) Chart {
	const farBehind = -100
	label := "Lead (%)"
	if slices.ContainsFunc(claims, func(c studies.Claim) bool { return c.Unit != "%" }) {
		label = "Value"
	}
	chart := claimsChart(label, claims, nil)
	dots := chart.Draw
	chart.Heads[0] = "claim"
	chart.X.cover(0)
	if chart.X.Min < farBehind && label != "Value" { // a lead is unbounded below, and one would squeeze the rest
		chart.X.Min, chart.X.Tight = farBehind, true
	}
	chart.X.Log, chart.Legend, chart.Draw = false, nil, func(f Frame) {
		f.upright(0)
		dots(f)
		for row, c := range claims {
			if c.Measured.Number < f.x.Min {
				f.Fill(rgb(0x332288), regular(f.At(f.x.Min, float64(row)).Add(vg.Point{X: 3}), 3, 3, 180))
			}
		}
	}
	return chart
}

func claimsChart(label string, claims []studies.Claim, divisor func(studies.Claim) float64) Chart {
	var names []string
	var notes [][]string
	var ours, theirs []estimate
	for _, c := range claims {
		by, published := 1.0, math.NaN()
		if divisor != nil {
			by = divisor(c)
		}
		if c.Published.Kind == traces.Number {
			published = c.Published.Number
		}
		ours = append(ours, estimate{c.Measured.Number / by, orNaN(c.Low) / by, orNaN(c.High) / by})
		theirs = append(theirs, estimate{published / by, math.NaN(), math.NaN()})
		names, notes = append(names, c.Claim), append(notes, []string{c.Format(c.Published), c.Format(c.Measured), c.Verdict()})
	}
	x := noRange(label, "")
	x.span(slices.Concat(ours, theirs)...)
	x.Log = x.Log && divisor != nil
	chart := rows(x, names)
	theirStyle, ourStyle := Style{Color: Ink, Marker: OpenDiamond}, Style{Color: rgb(0x332288), Marker: Circle}
	chart.Legend = []Key{{Label: "published", Style: theirStyle, Point: true}, {Label: "ours", Style: ourStyle, Point: true}}
	chart.Heads = []string{"published", "ours", "holds"}
	chart.Notes, chart.Draw = notes, func(f Frame) {
		for row := range claims {
			f.Line(Style{Color: faint, Width: 0.4}, []float64{f.x.Min, f.x.Max}, []float64{float64(row), float64(row)})
			f.Line(Style{Color: Tint(Grey, 0.5), Width: 1.5}, []float64{theirs[row].mean, ours[row].mean}, []float64{float64(row), float64(row)})
			f.dot(theirStyle, theirs[row], row)
			f.dot(ourStyle, ours[row], row)
		}
	}
	return chart
}
