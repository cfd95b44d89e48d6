package report

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/studies"
)

func studyPage(dir string, folder *studies.Folder, options Options) (*page, error) {
	study := folder.Study
	findings, err := study.Evaluate(folder.Results)
	if err != nil {
		return nil, err
	}
	whole := &source{Options: options}
	if whole.path, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	score := findings.Score()
	p := &page{
		Title: "The study " + study.Name, Subtitle: study.Summary + " From " + study.Source + ".",
		Facts: []fact{
			{"Claims that hold", text.Count(score.Held, ""), score.OutOf()},
			{"Runs", text.Count(findings.Runs-findings.Failed-findings.Missing, ""), "ended well"},
			{"Failed", text.Count(findings.Failed, ""), ""}, {"Missing", text.Count(findings.Missing, ""), ""},
		},
		Warnings: slices.Concat(folder.Warnings, findings.Gaps(), findings.Warnings),
		Sections: []section{whole.claims(study, findings)},
	}
	palette, err := figure.StudyPalette(folder)
	if err != nil {
		return nil, err
	}
	for _, part := range study.Parts(false) {
		result := folder.Results[part.Name]
		if result == nil {
			continue
		}
		s := &source{options, result, filepath.Join(whole.path, part.Name), palette}
		inner, err := s.sweepPage(newBudget(len(folder.Results)))
		if err != nil {
			return nil, err
		}
		inner.Warnings = slices.DeleteFunc(inner.Warnings, func(w string) bool { return slices.Contains(p.Warnings, w) })
		if part.Name == "" {
			inner.Sections[0].Warnings = inner.Warnings
			p.Sections = append(p.Sections, inner.Sections...)
		} else {
			p.Sections = append(p.Sections, section{Title: "Part " + part.Name, Notes: []string{inner.Title + ". " + inner.Subtitle + "."}, Warnings: inner.Warnings, Folds: inner.Sections})
		}
	}
	return p, nil
}

func (s *source) claims(study studies.Study, findings *studies.Findings) section {
	rows, rules := findings.Table()
	claims := section{Title: "Published and ours", Notes: study.Caveats, Tables: []table{{Title: "Claims", Header: rows[0], Rows: rows[1:], Text: 3}}}
	legend := table{Header: []string{"rule", "a claim holds if"}, Text: 2}
	for i, rule := range rules {
		legend.Rows = append(legend.Rows, []string{fmt.Sprint(i + 1), rule})
	}
	claims.Tables = append(claims.Tables, legend)
	for _, prefix := range figure.ClaimPrefixes(findings.Claims) {
		var flags []string
		if prefix != "" {
			flags = []string{"--claims", prefix}
		}
		for _, f := range figure.Claims(findings.Claims, prefix) {
			claims.Pictures = append(claims.Pictures, s.picture(f.Relabel(s.labels), flags...))
		}
	}
	return claims
}
