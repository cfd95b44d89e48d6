package results

import (
	"net/http"
	"path/filepath"
	"slices"

	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/internal/search"
	"github.com/gridloom/gridloom/internal/studies"
	"github.com/gridloom/gridloom/internal/sweep/owned"
	"github.com/gridloom/gridloom/internal/web/view"
	"github.com/gridloom/gridloom/traces"
)

// A folder says which view shows a folder.
type folder struct {
	Kind  string `json:"kind"`            // run, sweep, study or search
	Parts []part `json:"parts,omitempty"` // of a search
	Best  *best  `json:"best,omitempty"`  // its winning scenario, once it has ended
	Whole string `json:"whole,omitempty"` // the study or the search of which a sweep is a part
}

// A part is one of the sweeps of a study or a search.
type part struct {
	Name string `json:"name"`
	Dir  string `json:"dir"`
	Runs int64  `json:"runs"`
}

type best struct {
	Path           string `json:"path"`
	Text           string `json:"text"`
	Command        string `json:"command"`
	Metric         string `json:"metric,omitempty"` // that it was tuned for, if it says
	HigherIsBetter bool   `json:"higher_is_better"`
}

func (s *server) folder(r *http.Request) (folder, error) {
	dir, err := view.Path(r.URL.Query().Get("dir"))
	if err != nil {
		return folder{}, err
	}
	if study, err := studies.Saved(dir); err != nil || study != nil {
		return folder{Kind: "study"}, err
	}
	result, err := traces.Open(dir)
	if err != nil {
		if found := s.searchIn(dir); found.Parts != nil {
			return found, nil
		}
		return folder{}, err
	} else if !isSweep(&result.Manifest) {
		return folder{Kind: "run"}, nil
	}
	return folder{Kind: "sweep", Whole: s.wholeOf(dir)}, nil
}

func (s *server) wholeOf(dir string) string {
	if dir == "." {
		return ""
	}
	parent := filepath.Dir(dir)
	if study, _ := studies.Saved(parent); study != nil && study.Results[filepath.Base(dir)] != nil { // what lies around a result cannot spoil it
		return filepath.ToSlash(parent)
	} else if filepath.Base(parent) == roundsFolder {
		parent = filepath.Dir(parent)
	}
	if slices.ContainsFunc(s.searchIn(parent).Parts, func(p part) bool { return p.Dir == filepath.ToSlash(dir) }) {
		return filepath.ToSlash(parent)
	}
	return ""
}

func isSweep(m *traces.Manifest) bool { return m.Runs > 1 || len(m.Axes) > 0 }

const roundsFolder = "rounds"

// searchIn returns what tune has left in a folder.
func (s *server) searchIn(dir string) folder {
	found, names := folder{Kind: "search"}, []string{search.JudgedFolder, "defaults"}
	rounds, _ := confined.ReadDir(filepath.Join(dir, roundsFolder))
	if len(rounds) == 0 { // so sweeps that only happen to have those names are no search
		return folder{}
	}
	for _, round := range rounds {
		names = append(names, roundsFolder+"/"+round.Name())
	}
	for _, name := range names {
		if result, err := traces.Open(filepath.Join(dir, name)); err == nil {
			found.Parts = append(found.Parts, part{name, filepath.ToSlash(result.Dir), result.Manifest.Runs})
		}
	}
	path := filepath.Join(dir, owned.TunedFile)
	if text, err := confined.ReadFile(path); err == nil {
		found.Best = &best{Path: filepath.ToSlash(path), Text: string(text), Command: s.env.RunCommand("run", path)}
		found.Best.Metric, found.Best.HigherIsBetter = search.AimOf(found.Best.Text)
	}
	return found
}
