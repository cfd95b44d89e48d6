package studies

import (
	"math"
	"slices"
	"testing"

	"github.com/gridloom/gridloom/traces"
)

// All brokers take 100 J by the meter, 40 of them for data. By equation 5 that part is 140 J, or 90 J with MECP.
// The RAID stores are busy for 0.6 of the time and the others for 0.4, except under two brokers, where all are at 0.5.
func TestWIEN2KHasBothAccountsAndFigure6(t *testing.T) {
	axes := []traces.Axis{
		{Path: "network", Column: traces.Column{Name: "network", Kind: traces.Text}},
		{Path: "workload.n", Column: traces.Column{Name: "workload_n", Kind: traces.Number}},
	}
	runs := func(yield func(traces.Run, error) bool) {
		for i := range int64(2 * 5 * 3) {
			network, broker := []string{"ideal", "fair"}[i%2], mecpBrokersBut("")[i/2%5]
			run := traces.Run{Broker: broker, Repeat: i / 10, Status: traces.StatusOK, Swept: []traces.Cell{text(network), number(400)}, Own: map[string]float64{}}
			run.Energy, run.EnergyCompute, run.EnergyData, run.EnergyTransfers = new(100.0), new(35.0), new(40.0), new(140.0)
			if slices.Contains(mecpAware, broker) {
				run.EnergyTransfers = new(90.0)
			}
			for k, column := range slices.Concat(raidColumns, iscsiColumns) {
				run.Own[column] = 0.4
				if broker == "cpop" || broker == mecpMMF {
					run.Own[column] = 0.5
				} else if k < 2 {
					run.Own[column] = 0.6
				}
			}
			if !yield(run, nil) {
				return
			}
		}
	}
	table, err := readTable(axes, mecpWIEN2K().metrics, runs)
	must(t, err)
	claims := mecpWIEN2K().claims(byPart{only: table.all()})
	for _, want := range []struct {
		claim, verdict string
		firstPart      float64
	}{
		{"equation 5: at n = 400 the MECP forms use less energy than the rest", "yes", 25}, // 150 J against 200
		{"metered: at n = 400 the MECP forms use less energy than the rest", "no", 0},
		{"equation 5: computing is 12–30% of the energy", "yes", 17.5},
		{"metered: computing is 12–30% of the energy", "no", 35},
		{"figure 6: max-min-energy and cpop use the stores most evenly", "yes", 100},
		{"figure 6: the MECP forms keep the RAID stores busiest", "yes", 50},
	} {
		c := claimNamed(claims, want.claim)
		if got := c.Parts[0].Measured.Number; c.Verdict() != want.verdict || math.Abs(got-want.firstPart) > 1e-9 {
			t.Errorf("%s: %s, with %v in its first part; want %s, with %v", c.Claim, c.Verdict(), got, want.verdict, want.firstPart)
		}
	}
}
