package story

import (
	"cmp"
	"math"
	"net/http"
	"path/filepath"
	"strconv"

	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/internal/web/view"
	"github.com/gridloom/gridloom/traces"
)

// A source is a run that a request names.
type source struct {
	result *traces.Result
	key    runKey
}

type runKey struct {
	dir     string
	id      int64
	written int64 // when its manifest was, as a folder may get another result
	again   bool  // it is to be made again
}

// sourcesOf returns one run or two. Two are always wanted with their decisions.
func sourcesOf(r *http.Request, decisions bool) ([]source, error) {
	names := []string{"a"}
	if r.FormValue("b") != "" {
		names, decisions = append(names, "b"), true
	}
	var sources []source
	for _, name := range names {
		result, err := resultOf(r, name)
		if err != nil {
			return nil, err
		}
		id, err := runOf(r, name, 0)
		if err != nil {
			return nil, err
		}
		info, err := confined.Stat(filepath.Join(result.Dir, traces.ManifestFile))
		if err != nil {
			return nil, err
		}
		again := !result.Manifest.Trace || decisions && !result.Manifest.Decisions
		sources = append(sources, source{result, runKey{result.Dir, id, info.ModTime().UnixNano(), again}})
	}
	return sources, nil
}

// resultOf opens the folder of run a or b.
func resultOf(r *http.Request, run string) (*traces.Result, error) {
	name := r.FormValue("dir")
	if run == "b" {
		name = cmp.Or(r.FormValue("dir2"), name)
	}
	dir, err := view.Path(name)
	if err != nil {
		return nil, err
	}
	return traces.Open(dir)
}

func runOf(r *http.Request, name string, fallback int64) (int64, error) {
	if r.FormValue(name) == "" {
		return fallback, nil
	}
	id, err := strconv.ParseInt(r.FormValue(name), 10, 64)
	if err != nil || id < 0 {
		return 0, input.Position{}.Errorf("%s must be the number of a run, not %.40q", name, r.FormValue(name))
	}
	return id, nil
}

// numberOf reads a parameter that is 0 if it is left out.
func numberOf(name, text string) (float64, error) {
	number, err := strconv.ParseFloat(cmp.Or(text, "0"), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, input.Position{}.Errorf("%s must be a number, not %.40q", name, text)
	}
	return number, nil
}

func windowOf(r *http.Request) (w timeline.Window, err error) {
	if w.From, err = numberOf("from", r.FormValue("from")); err != nil {
		return w, err
	} else if w.To, err = numberOf("to", r.FormValue("to")); err == nil && w.To != 0 && w.To <= w.From {
		err = input.Position{}.Errorf("from must be before to")
	}
	return w, err
}
