package cli

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/studies"
)

func (a *app) printFindings(study studies.Study, findings *studies.Findings, warnings []string) error {
	s := newSheet(a.stdout)
	s.row(study.Name + ": " + study.Summary)
	s.row("From " + study.Source + ".")
	for _, caveat := range study.Caveats {
		s.row(caveat)
	}
	s.row()
	rows, rules := findings.Table()
	for _, row := range rows {
		s.row(row...)
	}
	s.row()
	for i, rule := range rules {
		s.row(fmt.Sprintf("Rule %d: %s.", i+1, rule))
	}
	s.row()
	score := findings.Score()
	s.row(fmt.Sprintf("Claims that hold: %d %s, on %s.", score.Held, score.OutOf(), text.Count(findings.Runs-findings.Failed-findings.Missing, "run")))
	for _, warning := range slices.Concat(warnings, findings.Warnings) {
		s.row(warning)
	}
	return s.flush()
}
