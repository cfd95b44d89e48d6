package studies

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/internal/sweep/owned"
	"github.com/gridloom/gridloom/traces"
)

const labelFile = owned.LabelFile

// A Label says which study a folder's results are of. It knows them by their
// scenarios, so that it does not vouch for a sweep that has since replaced one.
type Label struct {
	Study     string            `json:"study"`
	Warnings  []string          `json:"warnings"`        // why its figures may not be the study's
	Scenarios map[string]string `json:"scenario_sha256"` // by part
}

func digest(result *traces.Result) string {
	return fmt.Sprintf("%x", sha256.Sum256(result.Manifest.Scenario))
}

// CheckLabel returns an error if a user's file has the place of the label in dir.
func CheckLabel(dir string) error {
	if info, err := confined.Stat(dir); err != nil || !info.IsDir() {
		return nil //nolint:nilerr // then it holds nothing
	}
	return owned.Claim(filepath.Join(dir, labelFile), owned.IsLabel)
}

// Add puts a part that has been begun on the label, and writes that to the study's folder.
func (l *Label) Add(dir, part string) error {
	result, err := traces.Open(filepath.Join(dir, part))
	if err != nil {
		return err
	}
	if l.Scenarios == nil {
		l.Scenarios = map[string]string{}
	}
	l.Scenarios[part] = digest(result)
	text, err := json.MarshalIndent(l, "", "  ")
	if err != nil {
		return err
	}
	return owned.WriteBytes(filepath.Join(dir, labelFile), 0o666, owned.IsLabel, append(text, '\n'))
}

// A Folder is the kept results of a study.
type Folder struct {
	Study    Study
	Warnings []string
	Results  map[string]*traces.Result // by part, for Evaluate
}

// Saved opens a folder that has a Label. It returns nil for any other.
//
//nolint:nilnil // that a folder is no study's is no fault
func Saved(dir string) (*Folder, error) {
	at := input.Position{File: filepath.Join(dir, labelFile)}
	text, err := confined.ReadFile(at.File)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !bytes.Contains(text, []byte(`"scenario_sha256":`)) { // or it is a user's own
		return nil, nil
	}
	var label Label
	if err == nil {
		err = json.Unmarshal(text, &label)
	}
	if err != nil {
		return nil, at.Locate(err)
	}
	f := &Folder{Warnings: label.Warnings}
	if f.Study, err = Find(label.Study); err != nil {
		return nil, at.Errorf("%w", err)
	}
	if _, err := confined.Stat(filepath.Join(dir, traces.ManifestFile)); err == nil && label.Scenarios[only] == "" {
		return nil, nil // a sweep has moved in beside the parts
	}
	if f.Results, err = f.Study.Open(dir); err != nil {
		return nil, err
	}
	maps.DeleteFunc(f.Results, func(part string, result *traces.Result) bool { return digest(result) != label.Scenarios[part] })
	if len(f.Results) == 0 {
		return nil, nil
	}
	return f, nil
}
