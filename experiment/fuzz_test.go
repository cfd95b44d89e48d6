package experiment_test

import (
	"bytes"
	"encoding/xml"
	"io"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/analysis/report"
	"github.com/gridloom/gridloom/internal/scenario"
)

// smallSweep has 3 × 2 × 2 runs.
func smallSweep(f *testing.F) (dir string) {
	const text = `
platform: {hosts: [{name: h, count: 2}]}
workload: fft:points=2
sweep: {broker: [heft, "pso:particles=2,iterations=1", olb], platform.bandwidth: [1MBps, 1GBps]}
repeats: 2`
	dir = f.TempDir()
	if _, err := experiment.Sweep(f.Context(), experiment.Scenario{Text: text}, experiment.SweepOptions{Out: dir, Jobs: 1, Warn: func(string) {}}); err != nil {
		f.Fatal(err)
	}
	return dir
}

// FuzzWhere has a condition on each line.
func FuzzWhere(f *testing.F) {
	dir := smallSweep(f)
	seeds := map[string]bool{"platform.bandwidth=8Mbps": true, "broker=pso\nbroker=olb\nrepeat=1": true, "platform_bandwidth=1e9\nbroker=heft": true}
	for seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, where string) {
		c, err := experiment.Compare(dir, experiment.CompareOptions{Where: strings.Split(where, "\n")})
		if err == nil {
			err = c.Write(io.Discard, "json")
		} else if experiment.IsInputError(err) && !seeds[where] {
			return
		}
		if err != nil {
			t.Errorf("a seed is refused, or the error does not blame the input: %v", err)
		}
	})
}

// FuzzLabels has a rule on each line. No label may break the markup of a figure.
func FuzzLabels(f *testing.F) {
	dir := smallSweep(f)
	catalog, err := scenario.NewCatalog(nil)
	if err != nil {
		f.Fatal(err)
	}
	f.Add("heft=</svg> & \"HEFT\"\npso=PSO, n=2\nmakespan=Länge\nplatform.bandwidth=B")
	f.Fuzz(func(t *testing.T, rules string) {
		var page bytes.Buffer
		if err := report.Write(&page, dir, report.Options{Catalog: catalog, Program: []string{"simrun"}, Metrics: []string{"makespan"}, Labels: strings.Split(rules, "\n")}); experiment.IsInputError(err) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		figures := strings.Split(page.String(), "<svg ")[1:]
		if len(figures) == 0 {
			t.Fatal("the page has no figure")
		}
		for _, figure := range figures {
			inside, _, _ := strings.Cut(figure, "</svg>")
			if err := xml.Unmarshal([]byte("<svg "+inside+"</svg>"), new(struct{})); err != nil {
				t.Fatal(err)
			}
		}
	})
}
