package studies

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gridloom/gridloom/traces"
)

// A madeUpRun is a row to be filled in.
type madeUpRun struct {
	*traces.Run
	booked bool
	ccr    float64
}

func (r madeUpRun) isBooked(broker string) bool { return r.booked && r.Broker == broker }

// asPublished gives each broker figures that bear the paper out, but of table 1 only the row of HETS.
func asPublished(r madeUpRun) {
	slr := map[string]float64{"hets": 2.39, "heft": 2.57, "cpop": 2.68, "ldbs": 2.87, "hdbs": 3.09, "lmt": 3.48}[r.Broker]
	if r.Broker == "ldbs" { // the mean over the three CCRs stays
		slr += map[float64]float64{1: 0.3, 5: 0.3, 10: -0.6}[r.ccr]
	}
	r.SLR, r.Speedup = &slr, new(10-slr)
	r.PlanSeconds = float64(1 + slices.Index([]string{"heft", "cpop", "hets", "lmt", "ldbs", "hdbs"}, r.Broker))
	r.Makespan = 10
	if losses := map[string]int64{"heft": 13, "cpop": 6, "ldbs": 10, "hdbs": 7}[r.Broker]; r.Repeat < losses {
		r.Makespan = 9
	} else if r.Broker != "hets" {
		r.Makespan = 11
	}
}

func judgeMadeUp(t *testing.T, alter func(madeUpRun)) []Claim {
	t.Helper()
	axes := []traces.Axis{
		{Path: "broker.book_links", Column: traces.Column{Name: "broker_book_links", Kind: traces.Text}},
		{Path: "workload.ccr", Column: traces.Column{Name: "workload_ccr", Kind: traces.Number}},
	}
	runs := func(yield func(traces.Run, error) bool) {
		for _, booked := range []bool{true, false} {
			for _, ccr := range []float64{1, 5, 10} {
				for _, broker := range []string{"cpop", "hdbs", "heft", "hets", "ldbs", "lmt"} {
					for repeat := range int64(100) {
						run := traces.Run{Broker: broker, Repeat: repeat, Status: traces.StatusOK, Swept: []traces.Cell{text(strconv.FormatBool(booked)), number(ccr)}}
						asPublished(madeUpRun{&run, booked, ccr})
						alter(madeUpRun{&run, booked, ccr})
						if !yield(run, nil) {
							return
						}
					}
				}
			}
		}
	}
	table, err := readTable(axes, hets().metrics, runs)
	must(t, err)
	return hets().claims(byPart{only: table.all()})
}

func claimNamed(claims []Claim, name string) Claim {
	return claims[slices.IndexFunc(claims, func(c Claim) bool { return c.Claim == name })]
}

var isBeyondTheFirstRow = regexp.MustCompile(`(heft|cpop|ldbs|hdbs|lmt) against|against all|by wins`)

func TestEachClaimFailsForItsOwnCause(t *testing.T) {
	for _, c := range []struct {
		name, broker string // which is altered, with links booked
		alter        func(madeUpRun)
		failing      []string
	}{
		{"just near enough", "lmt", func(r madeUpRun) { *r.SLR *= 1.049 }, nil},
		{"too high", "lmt", func(r madeUpRun) { *r.SLR *= 1.051 }, []string{"mean SLR of lmt"}},
		{"too low", "lmt", func(r madeUpRun) { *r.SLR *= 0.949 }, []string{"mean SLR of lmt"}},
		{"a tie", "cpop", func(r madeUpRun) { *r.SLR = 2.57 }, []string{"order by SLR"}},
		{"a lead lost in noise", "cpop", func(r madeUpRun) { *r.SLR = 1.58 + 2*float64(r.Repeat%2) }, []string{"order by SLR"}},
		{"a higher speedup", "lmt", func(r madeUpRun) { *r.Speedup = 8 }, []string{"order by speedup"}},
		{"a gain of 4.4%", "heft", func(r madeUpRun) { *r.SLR = 2.5 }, []string{"SLR of hets below heft by"}},
		{"a gain of 9.8%", "heft", func(r madeUpRun) { *r.SLR = 2.65 }, []string{"SLR of hets below heft by"}},
		{"only ties", "hdbs", func(r madeUpRun) { r.Makespan = 10 }, []string{"hets against hdbs"}},
		{"no crossover", "ldbs", func(r madeUpRun) { *r.SLR = 2.87 }, []string{"ldbs beats hets at CCR ≥ 8"}},
		{"an early crossover", "ldbs", func(r madeUpRun) { *r.SLR += map[float64]float64{1: 1, 5: -1}[r.ccr] }, []string{"hets beats ldbs at CCR < 8"}},
		{"quick planning", "lmt", func(r madeUpRun) { r.PlanSeconds = 0.5 }, []string{"order by planning time"}},
		{"no runs", "lmt", func(r madeUpRun) { r.Status = traces.StatusError },
			[]string{"mean SLR of lmt", "order by SLR", "order by speedup", "hets against lmt", "order by planning time"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var failing []string
			for _, claim := range judgeMadeUp(t, func(r madeUpRun) {
				if r.isBooked(c.broker) {
					c.alter(r)
				}
			}) {
				if !claim.Holds && !isBeyondTheFirstRow.MatchString(claim.Claim) {
					failing = append(failing, strings.TrimPrefix(claim.Claim, "booked: "))
				}
			}
			if diff := cmp.Diff(c.failing, failing); diff != "" {
				t.Errorf("failing claims (-want +got):\n%s", diff)
			}
		})
	}
}

func TestClaimsShowWhatWasMeasured(t *testing.T) {
	claims := judgeMadeUp(t, func(r madeUpRun) {
		if r.isBooked("lmt") {
			r.SLR, r.Speedup = new(1.0), new(9.0)
		}
	})
	for name, want := range map[string][2]string{
		"unbooked: order by SLR":             {"hets<heft<cpop<ldbs<hdbs<lmt", "hets<heft<cpop<ldbs<hdbs<lmt"},
		"booked: order by SLR":               {"hets<heft<cpop<ldbs<hdbs<lmt", "lmt<hets<heft<cpop<ldbs<hdbs"},
		"booked: order by speedup":           {"hets>heft>cpop>ldbs>hdbs>lmt", "lmt>hets>heft>cpop>ldbs>hdbs"},
		"booked: mean SLR of lmt":            {"3.48", "1"},
		"booked: hets against heft":          {"86.1/0.8/13.1%", "87.0/0.0/13.0%"},
		"booked: hets beats ldbs at CCR < 8": {"all", "2 of 2"},
	} {
		if c := claimNamed(claims, name); [2]string{c.Published.String(), c.Measured.String()} != want {
			t.Errorf("%s: published %v and measured %v, want %v", name, c.Published, c.Measured, want)
		}
	}
}

func TestLostRunsTakeTheirPartnersAlong(t *testing.T) {
	claims := judgeMadeUp(t, func(r madeUpRun) {
		*r.SLR *= float64(1+r.Repeat) * r.ccr // so that a wrong partner would show
		switch {
		case r.isBooked("hets") && r.Repeat == 3:
			r.Status = traces.StatusError
		case r.isBooked("heft") && r.Repeat == 50:
			r.SLR = nil
		}
	})
	c, want := claimNamed(claims, "booked: SLR of hets below heft by"), 100*(1-2.39/2.57)
	if c.N != 98 || *c.Low < want-1e-9 || *c.High > want+1e-9 {
		t.Errorf("the lead is in [%v, %v] on %d draws, want exactly %v on 98", *c.Low, *c.High, c.N, want)
	}
}

// In 60 draws of 100 the makespans rise in the published order, in 30 they fall, and in 10 they tie.
func TestTheRestOfTable1(t *testing.T) {
	claims := judgeMadeUp(t, func(r madeUpRun) {
		place := float64(slices.Index(hetsBrokers, r.Broker))
		r.Makespan = 10 + place*[]float64{1, 1, 1, 1, 1, 1, -1, -1, -1, 0}[r.Repeat%10]
	})
	for name, want := range map[string][3]string{
		"booked: ldbs against hdbs": {"62.5/3.0/34.6%", "60.0/10.0/30.0%", "no"},
		"booked: heft against all":  {"62.7/1.9/35.4%", "54.0/10.0/36.0%", "no"}, // ahead of four, and behind one
		"booked: order by wins":     {"hets>heft>cpop>ldbs>hdbs>lmt", "hets>heft>cpop>ldbs>hdbs>lmt", "yes"},
	} {
		if c := claimNamed(claims, name); [3]string{c.Published.String(), c.Measured.String(), c.Verdict()} != want {
			t.Errorf("%s: published %v, measured %v and %s; want %v", name, c.Published, c.Measured, c.Verdict(), want)
		}
	}
}

// The paper prints each broker's totals in whole percents, beside the counts.
func TestTable1AddsUpAsPrinted(t *testing.T) {
	for broker, printed := range map[string][2]int{"hets": {91, 7}, "heft": {63, 35}, "cpop": {47, 51}, "ldbs": {45, 52}, "hdbs": {31, 67}, "lmt": {17, 81}} {
		better, worse := 0, 0
		for _, rival := range hetsBrokers {
			tally := hetsTally(broker, rival)
			better, worse = better+tally[0], worse+tally[2]
			if rival != broker && tally[0]+tally[1]+tally[2] != 24_000 {
				t.Errorf("%s against %s is %v, which is not all graphs", broker, rival, tally)
			}
		}
		const onePercent = 5 * 24_000 / 100
		if got := [2]int{(better + onePercent/2) / onePercent, (worse + onePercent/2) / onePercent}; got != printed {
			t.Errorf("%s is better and worse in %v percent, want %v", broker, got, printed)
		}
	}
}
