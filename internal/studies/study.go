package studies

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/traces"
)

// A Study is a published experiment.
type Study struct {
	Name, Summary string
	Source        string   // the paper
	Caveats       []string // where our setting is not known to be the paper's
	// WithoutData is what to say of a study that runs on a stand-in for data that it was not given.
	WithoutData string

	// scenario is one scenario, or several that each begin with a line "--- # NAME".
	// A line that ends in "# quick: VALUE" has that value when shrunk.
	scenario string
	withData func(scenario, path string) string // or nil, if it takes none
	metrics  []string                           // the columns of the runs table that its claims read
	claims   func(runs byPart) []Claim
}

// byPart has the runs of each of a study's parts, under its name.
type byPart map[string]selection

// only is the name of the part of a study that has just one.
const only = ""

// All returns the built-in studies.
func All() []Study {
	return []Study{
		hets(), qos(), metaCentrum(), psoHC(), mecpRandom(), mecpWIEN2K(), lad(),
		reordering(), redistribution(), broadcast(), adaptive(), consolidation(), fgd(), dataGrid(), economy(),
		waitAwhile(), rlScheduler(),
	}
}

// Names returns the names of the built-in studies.
func Names() (names []string) {
	for _, s := range All() {
		names = append(names, s.Name)
	}
	return names
}

// Find returns the study of a name.
func Find(name string) (Study, error) {
	i := slices.Index(Names(), name)
	if i < 0 {
		return Study{}, input.Position{}.Locate(input.Unknown("study", name, Names()))
	}
	return All()[i], nil
}

// WithData returns the study on the public data at a path.
func (s Study) WithData(path string) (Study, error) {
	if s.withData == nil {
		return s, input.Position{}.Errorf("%s takes no data", s.Name)
	}
	path, err := filepath.Abs(path) // a printed scenario may be kept anywhere
	if err == nil {
		_, err = confined.Stat(path)
	}
	s.scenario, s.WithoutData = s.withData(s.scenario, path), ""
	return s, input.Position{}.Locate(err)
}

var (
	shrinkable = regexp.MustCompile(`(?m)^(.*?): (.*?) +# quick: (.*)$`)
	partHeader = regexp.MustCompile(`(?m)^--- # (\S+)\n`)
)

// Scenario returns the study's scenarios as YAML documents, in full or shrunk to a
// few seconds.
func (s Study) Scenario(quick bool) string {
	if quick {
		return shrinkable.ReplaceAllString(s.scenario, "$1: $3")
	}
	return shrinkable.ReplaceAllString(s.scenario, "$1: $2")
}

// A Part is one of a study's scenarios. If it is the only one, its name is empty.
type Part struct{ Name, Scenario string }

// Parts returns the documents of [Study.Scenario] one by one.
func (s Study) Parts(quick bool) (parts []Part) {
	text := s.Scenario(quick)
	headers := partHeader.FindAllStringSubmatch(text, -1)
	if headers == nil {
		return []Part{{only, text}}
	}
	for i, document := range partHeader.Split(text, -1)[1:] {
		parts = append(parts, Part{headers[i][1], strings.TrimSpace(document) + "\n"})
	}
	return parts
}

// Part returns the part of a name.
func (s Study) Part(name string, quick bool) (Part, error) {
	var names []string
	for _, part := range s.Parts(quick) {
		switch part.Name {
		case only:
			return Part{}, input.Position{}.Errorf("%s has only one scenario, and no parts", s.Name)
		case name:
			return part, nil
		}
		names = append(names, part.Name)
	}
	return Part{}, input.Position{}.Locate(input.Unknown("part", name, names))
}

// Open opens the results in a study's folder, which has one of each part's name, or is
// that of the only part. Some may be absent, but not all.
func (s Study) Open(dir string) (map[string]*traces.Result, error) {
	results, parts := map[string]*traces.Result{}, s.Parts(false)
	for _, part := range parts {
		folder := filepath.Join(dir, part.Name)
		if _, err := confined.Stat(folder); part.Name != only && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		result, err := traces.Open(folder)
		if err != nil {
			return nil, err
		}
		results[part.Name] = result
	}
	if len(results) == 0 {
		return nil, input.Position{File: dir}.Errorf("there is no result of %s here: it has no folder for any part, such as %s", s.Name, parts[0].Name)
	}
	return results, nil
}

// Findings are a study's claims as judged on its results. Runs that failed or are
// missing are in no figure.
type Findings struct {
	Claims                []Claim
	Runs, Failed, Missing int64    // Runs includes the other two
	Absent                []string // the parts that have no result at all
	Warnings              []string // of another model, and the runs' own, summed up by part and kind
}

// Gaps says which runs the figures lack. It is empty if the study is whole.
func (f *Findings) Gaps() (gaps []string) {
	if f.Failed > 0 || f.Missing > 0 {
		gaps = append(gaps, fmt.Sprintf("Of %d runs, %d failed and %d are missing; the figures leave those out.", f.Runs, f.Failed, f.Missing))
	}
	if f.Absent != nil {
		gaps = append(gaps, fmt.Sprintf("There is no folder for %s.", strings.Join(f.Absent, ", ")))
	}
	return gaps
}

// Evaluate judges the claims on results of the study's parts, or of altered ones, each
// under its part's name. A claim for which they have no runs is not measured, and so
// not tested.
func (s Study) Evaluate(results map[string]*traces.Result) (*Findings, error) {
	f, runs := new(Findings), byPart{}
	for _, part := range s.Parts(false) {
		result := results[part.Name]
		if result == nil {
			result, f.Absent = new(traces.Result), append(f.Absent, part.Name)
		}
		t, err := readTable(result.Manifest.Axes, s.metrics, result.Runs())
		if err != nil {
			return nil, err
		}
		runs[part.Name] = t.all()
		if warning := result.Manifest.ModelWarning(); warning != "" {
			if warning = strings.ToUpper(warning[:1]) + warning[1:] + "."; !slices.Contains(f.Warnings, warning) {
				f.Warnings = append(f.Warnings, warning)
			}
		}
		for _, count := range t.warnings {
			where := "Runs with warnings"
			if part.Name != only {
				where += " in part " + part.Name
			}
			f.Warnings = append(f.Warnings, where+": "+strings.TrimSuffix(count.String(), ".")+".")
		}
		f.Runs += result.Manifest.Runs
		f.Failed += t.failed
		f.Missing += result.Manifest.Runs - t.failed - int64(t.rows)
	}
	f.Claims = s.claims(runs)
	for i, c := range f.Claims {
		if s.ranOnStandIn(results) {
			c = c.onStandIn()
		}
		f.Claims[i] = c.unlessMeasured()
	}
	return f, nil
}

// ranOnStandIn reports whether the study needs public data, and one of its results has read no file.
func (s Study) ranOnStandIn(results map[string]*traces.Result) bool {
	for _, result := range results {
		if s.withData != nil && len(result.Manifest.Inputs) == 0 {
			return true
		}
	}
	return false
}
