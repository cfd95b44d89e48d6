package results

import (
	"net/url"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/input"
)

// A comparison is what `simrun compare` prints, and a chart of it.
type comparison struct {
	Version  string   `json:"version"`
	Metric   metric   `json:"metric"`
	Heading  string   `json:"heading"`
	Missing  int      `json:"missing"`
	Warnings []string `json:"warnings"`
	Overall  group    `json:"overall"`
	Groups   []group  `json:"groups"`
	Paging   paging   `json:"paging"` // of the groups
	Chart    chart    `json:"chart"`
	Picture  picture  `json:"picture"` // the chart for a paper, not yet drawn
	Command  string   `json:"command"`
}

type group struct {
	Label    string                    `json:"label"`
	Baseline string                    `json:"baseline"`
	Brokers  int                       `json:"brokers"` // of which the tables may have only the first
	Tables   []compare.Table           `json:"tables"`
	Losses   map[string][]compare.Loss `json:"losses"` // by broker
}

const (
	groupsOnPage = 8
	mostRows     = 200
)

func (s *server) comparison(taken *snapshot, query url.Values) (*comparison, error) {
	flags := only(query, "metric", "baseline", "by", "where", "maximize", "minimize")
	options := optionsOf(flags)
	if len(options.By) > 1 {
		return nil, input.Position{}.Errorf("the chart has room for one parameter; a heat map takes two")
	}
	sweep, err := taken.where(flags["where"])
	if err != nil {
		return nil, err
	}
	r, err := sweep.Compare(options)
	if err != nil {
		return nil, err
	}
	flags.Set("metric", r.Metric.Name)
	c := &comparison{
		Version: taken.version, Metric: taken.describe(r.Metric), Heading: r.Heading(), Missing: r.Missing, Warnings: r.Warnings,
		Overall: groupOf(r, r.Overall), Command: s.env.Command(words(flags, "compare", taken.dir)...),
	}
	groups, paging, err := pageOf(r.Groups, groupsOnPage, query, "groups")
	if err != nil {
		return nil, err
	}
	for _, g := range groups {
		c.Groups = append(c.Groups, groupOf(r, g))
	}
	c.Paging, c.Picture = paging, picture{Name: "means", Title: "Figure of the means", Flags: flags}
	if len(options.By) > 0 {
		c.Picture.Name = "curve"
	}
	c.Picture.Command = s.plotCommand(taken.dir, c.Picture.Name, "pdf", flags)
	c.Chart, err = taken.chartOf(sweep, r, options.By)
	return c, err
}

func groupOf(r *compare.Result, g compare.Group) group {
	shown := group{Label: r.Label(g), Baseline: g.Baseline, Brokers: len(g.Brokers), Tables: r.Tables(g), Losses: map[string][]compare.Loss{}}
	for i := range shown.Tables {
		t := &shown.Tables[i]
		t.Rows = t.Rows[:min(len(t.Rows), mostRows)]
	}
	for _, b := range g.Brokers[:min(len(g.Brokers), mostRows)] {
		if b.Losses != nil {
			shown.Losses[b.Name] = b.Losses
		}
	}
	return shown
}
