package setup

import (
	"io"
	"io/fs"
	"net/http"
	"strings"

	"github.com/gridloom/gridloom/examples"
	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/internal/web/view"
)

// A scenarioFile is an example, or a scenario in the served folder.
type scenarioFile struct {
	Path        string `json:"path"`
	Description string `json:"description"`
	Text        string `json:"text,omitempty"` // of an example
}

func listExamples(*http.Request) ([]scenarioFile, error) {
	entries, err := fs.ReadDir(examples.Scenarios, ".")
	if err != nil {
		return nil, err
	}
	found := make([]scenarioFile, len(entries))
	for i, entry := range entries {
		text, err := fs.ReadFile(examples.Scenarios, entry.Name())
		if err != nil {
			return nil, err
		}
		found[i] = scenarioFile{entry.Name(), firstComment(string(text)), string(text)}
	}
	return found, nil
}

// scenarioKey tells a scenario from other YAML, even if it is broken and so wants editing.
var scenarioKey = lazy.Regexp(`(?m)^(\{.*|\s*")?(workload|broker|sweep)"?\s*:`)

// findScenarios returns those of the request's files that seem to be scenarios.
func findScenarios(r *http.Request) ([]scenarioFile, error) {
	var names []string
	if err := view.Read(r, &names); err != nil {
		return nil, err
	}
	found := []scenarioFile{}
	for _, name := range names {
		if text, err := beginning(name, 256<<10); err == nil && scenarioKey().MatchString(text) {
			found = append(found, scenarioFile{Path: name, Description: firstComment(text)})
		}
	}
	return found, nil
}

func beginning(name string, size int) (string, error) {
	path, err := view.Path(name)
	if err != nil {
		return "", err
	}
	file, err := confined.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // it is only read
	text, err := io.ReadAll(io.LimitReader(file, int64(size)))
	return string(text), err
}

// firstComment returns the line of comment with which a text begins, other than one for an editor.
func firstComment(text string) string {
	for line := range strings.Lines(text) {
		comment, found := strings.CutPrefix(line, "#")
		if !found {
			break
		} else if comment = strings.TrimSpace(comment); comment != "" && !strings.HasPrefix(comment, "yaml-language-server:") {
			return comment
		}
	}
	return ""
}
