package results

import (
	"net/http"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/studies"
	"github.com/gridloom/gridloom/internal/web/view"
)

// A study is published claims beside our figures.
type study struct {
	Name     string     `json:"name"`
	Summary  string     `json:"summary"`
	Source   string     `json:"source"`
	Held     int        `json:"held"`
	OutOf    string     `json:"out_of"`
	Gaps     []string   `json:"gaps"` // which runs the figures lack
	Warnings []string   `json:"warnings"`
	Caveats  []string   `json:"caveats"`
	Claims   [][]string `json:"claims"` // the first row is the header
	Rules    []string   `json:"rules"`
	Pictures []picture  `json:"pictures"`
	Parts    []part     `json:"parts"`
	Command  string     `json:"command"`
}

func (s *server) study(r *http.Request) (*study, error) {
	dir, err := view.Path(r.URL.Query().Get("dir"))
	if err != nil {
		return nil, err
	}
	return inTurn(r.Context(), newTurn(), func() (*study, error) { return s.studyIn(dir) })
}

func (s *server) studyIn(dir string) (*study, error) {
	saved, err := studies.Saved(dir)
	if err != nil {
		return nil, err
	} else if saved == nil {
		return nil, input.Position{File: dir}.Errorf("it is not a folder that 'simrun reproduce --out' has made")
	}
	findings, err := saved.Study.Evaluate(saved.Results)
	if err != nil {
		return nil, err
	}
	of, score := saved.Study, findings.Score()
	answer := &study{
		Name: of.Name, Summary: of.Summary, Source: of.Source, Held: score.Held, OutOf: score.OutOf(), Caveats: of.Caveats,
		Gaps: findings.Gaps(), Warnings: slices.Concat(saved.Warnings, findings.Warnings), Command: s.env.Command("reproduce", of.Name, "--result", dir),
	}
	answer.Claims, answer.Rules = findings.Table()
	for _, prefix := range figure.ClaimPrefixes(findings.Claims) {
		flags := url.Values{}
		if prefix != "" {
			flags.Set("claims", prefix)
		}
		for _, f := range figure.Claims(findings.Claims, prefix) {
			answer.Pictures = append(answer.Pictures, s.pictureOf(f, dir, flags))
		}
	}
	for _, p := range of.Parts(false) {
		if result := saved.Results[p.Name]; result != nil {
			answer.Parts = append(answer.Parts, part{p.Name, filepath.ToSlash(filepath.Join(dir, p.Name)), result.Manifest.Runs})
		}
	}
	return answer, nil
}
