package traces

import (
	"encoding/json"
	"fmt"
	"slices"
)

// FormatVersion is the version of the results that this build writes. It reads all earlier ones.
const FormatVersion = 2

// Model is the revision of the rules and file readers by which this build makes results.
// Each release that corrects a result raises it.
const Model = 2

// ManifestFile is the name of a result's manifest.
const ManifestFile = "manifest.json"

// Tables returns the names of the tables that a single run always has, runs first.
func Tables() []string {
	return []string{"runs", "groups", "jobs", "tasks", "transfers", "power", "pstates", "outages", "vms", "hosts", "stores", "submitted", "replicas", "reads", "sales", "sites"}
}

// AllTables is [Tables] and the one that is kept only when asked for.
func AllTables() []string { return append(Tables(), decisionsTable) }

// A Manifest says what a result is the result of.
type Manifest struct {
	FormatVersion  int             `json:"format_version"`
	Model          int             `json:"model"` // 1 if the file has none
	ProgramVersion string          `json:"program_version"`
	Scenario       json.RawMessage `json:"scenario"` // with flags, defaults and globs applied
	Inputs         []Input         `json:"inputs"`
	Runs           int64           `json:"runs"`                // when it is complete
	Trace          bool            `json:"trace"`               // it has the detail tables
	Decisions      bool            `json:"decisions,omitempty"` // and with those, the decisions table
	Metrics        []Metric        `json:"metrics,omitempty"`   // that the program which made it, and the platform's resources, have added

	// Of a sweep.
	Axes             []Axis   `json:"axes,omitempty"`
	ExecutableSHA256 string   `json:"executable_sha256,omitempty"`
	Command          []string `json:"command,omitempty"` // repeats a run, given that run's settings
	SlurmShards      int      `json:"slurm_shards,omitempty"`

	// Lacking names, for the path of a swept parameter, the swept brokers that do not have it.
	// They run once for all its values, and are null in its column.
	Lacking map[string][]string `json:"lacking,omitempty"`
}

// Tables returns those that the result has, runs first.
func (m *Manifest) Tables() []string {
	tables := Tables()[:2]
	if m.Trace && m.Decisions {
		tables = AllTables()
	} else if m.Trace {
		tables = Tables()
	}
	return slices.DeleteFunc(tables, m.predates)
}

// predates reports whether a table came with a later format than the result's.
func (m *Manifest) predates(table string) bool {
	return m.FormatVersion == 1 && slices.Contains([]string{"groups", "jobs", "replicas", "reads", "sales", "sites", decisionsTable}, table)
}

// ModelWarning says that the result was made under other rules than this build's. It is empty if it was not.
func (m *Manifest) ModelWarning() string {
	switch {
	case m.Model > Model:
		return fmt.Sprintf("this result was made under newer rules than this build knows (model %d, not %d); see CHANGELOG.md of the release that made it", m.Model, Model)
	case m.Model > 0 && m.Model < Model:
		return fmt.Sprintf("this result was made under older rules that have since been corrected (model %d, now %d); CHANGELOG.md says which scenarios that affects", m.Model, Model)
	}
	return ""
}

// An Input is a file that the scenario names.
type Input struct {
	Name           string `json:"name"` // as the scenario has it
	Path           string `json:"path"`
	PathFromResult string `json:"path_from_result"` // finds it when both have moved together
	SHA256         string `json:"sha256"`

	// It came through a pipe, so the paths are those of a copy in the result.
	Copied bool `json:"copied,omitempty"`
}

// An Axis is a swept path of the scenario, and its column in the runs table.
type Axis struct {
	Path string `json:"path"`
	Column
	Unit string `json:"unit,omitempty"` // of the column, as "s" or "B/s", if its key has one
}
