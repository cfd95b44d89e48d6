package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/traces"
)

// siteSections returns a section on the accounts of a run's sites, if there is anything to say of them.
func (s *source) siteSections(run *traces.Run) ([]section, error) {
	if !s.Has("sites") || !compare.HasAccounts(&run.Metrics) {
		return nil, nil
	}
	var rows []traces.Site
	for site, err := range s.Sites() {
		if err != nil {
			return nil, err
		}
		if site.RunID > run.RunID {
			break
		} else if site.RunID == run.RunID {
			rows = append(rows, site)
		}
	}
	t := table{
		Title: "Accounts", Note: "The revenues sum to what the users paid.", Text: 1,
		Header: []string{"site", "sales", "revenue", "energy cost", "rent", "profit"},
	}
	if len(rows) > mostGroupRows {
		slices.SortStableFunc(rows, func(a, b traces.Site) int { return cmp.Compare(b.Revenue, a.Revenue) })
		t.Note = fmt.Sprintf("The %d with the most revenue, of %s.", mostGroupRows, text.Count(len(rows), ""))
		rows = rows[:mostGroupRows]
	}
	for _, site := range rows {
		t.Rows = append(t.Rows, []string{
			clip(*cmp.Or(site.Site, new("(none)")), 80), whole(site.Sales), amount(site.Revenue),
			cmp.Or(say("%s", site.EnergyCost, amount), "–"), cmp.Or(say("%s", site.RentalCost, amount), "–"), amount(site.Profit),
		})
	}
	return []section{{Title: "Sites", Tables: []table{t}}}, nil
}
