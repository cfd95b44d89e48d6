package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gridloom/gridloom/internal/base/text"
)

const (
	mostScenarioBytes = 30_000
	mostInputs        = 100
)

// onWorkload names a generated workload or its file, for a title.
func (s *source) onWorkload() string {
	var scenario struct{ Workload struct{ Use string } }
	_ = json.Unmarshal(s.Manifest.Scenario, &scenario) // any other shape just has no name
	if name := scenario.Workload.Use; name != "" {
		return " on " + clip(filepath.Base(name), 80)
	}
	return ""
}

func (s *source) scenario() section {
	var indented bytes.Buffer
	_ = json.Indent(&indented, s.Manifest.Scenario, "", "  ") // it has been parsed
	lines := strings.Split(clip(indented.String(), mostScenarioBytes), "\n")
	for i, line := range lines {
		lines[i] = legible(line)
	}
	scenario := section{Title: "Scenario", Code: strings.Join(lines, "\n"), Notes: []string{
		"With its flags and defaults applied, as simulated by Gridloom " + s.Manifest.ProgramVersion + ".",
	}}
	if indented.Len() > mostScenarioBytes {
		scenario.Notes = append(scenario.Notes, "It is cut short here; manifest.json has all of it.")
	}
	inputs := table{Header: []string{"input", "SHA-256"}, Text: 2}
	for i, file := range s.Manifest.Inputs {
		if i == mostInputs {
			inputs.Note = fmt.Sprintf("The first %d of %s.", mostInputs, text.Count(len(s.Manifest.Inputs), "input"))
			break
		}
		inputs.Rows = append(inputs.Rows, []string{file.Name, file.SHA256})
	}
	if inputs.Rows != nil {
		scenario.Tables = []table{inputs}
	}
	return scenario
}
