package scenario

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/input/confined"
)

func namesFiles(path string) bool {
	component := strings.TrimSuffix(path, "."+config.UseKey)
	steps := strings.Split(path, ".")
	return component == "platform" || component == "workload" || inMix(steps) && len(steps) == 4 && steps[3] == config.UseKey
}

// expandGlobs replaces each pattern among a sweep's platforms and workloads by the
// files that it matches, in order of name.
func (r *Resolver) expandGlobs(sweep *config.Node) (*config.Node, error) {
	for _, entry := range sweep.Entries {
		values := entry.Value.Items
		if entry.Value.Kind == config.Scalar {
			values = []*config.Node{entry.Value}
		}
		if !namesFiles(entry.Key) || values == nil {
			continue
		}
		expanded := &config.Node{At: entry.Value.At, Kind: config.List}
		for _, value := range values {
			matches, err := r.glob(value)
			if err != nil {
				return nil, err
			}
			expanded.Items = append(expanded.Items, matches...)
		}
		sweep = sweep.With(entry.Key, expanded)
	}
	return sweep, nil
}

func (r *Resolver) glob(value *config.Node) (matches []*config.Node, err error) {
	spec, err := config.Expand(value)
	use := spec.Get(config.UseKey)
	if err != nil || use == nil || !strings.ContainsAny(use.Text, "*?[") || r.files[use.Text] != nil {
		return []*config.Node{value}, err
	}
	if _, err := confined.Stat(locate(use)); err == nil {
		return []*config.Node{value}, nil
	}
	base, pattern := "", use.Text
	if locate(use) != use.Text {
		base = filepath.Dir(use.At.File)
		// The scenario's own folder is no pattern.
		pattern = filepath.Join(strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(base), pattern)
	}
	paths, err := confined.Glob(pattern)
	if errors.Is(err, confined.ErrOutside) {
		return nil, use.At.Errorf("%s: %w", locate(use), err)
	} else if err != nil || len(paths) == 0 {
		return nil, use.At.Errorf("no file matches %s", locate(use))
	}
	for _, path := range paths {
		if base != "" {
			if path, err = filepath.Rel(base, path); err != nil {
				return nil, use.At.Locate(err)
			}
		}
		match := config.NewScalar(filepath.ToSlash(path), use.At)
		if len(spec.Entries) > 1 {
			match = spec.With(config.UseKey, match)
		}
		matches = append(matches, match)
	}
	return matches, nil
}

// setting returns a swept value as a flag must give it, with any file's path in full.
func (r *Resolver) setting(path string, value *config.Node) string {
	spec, _ := config.Expand(value) // it has been checked
	if use := spec.Get(config.UseKey); use != nil && namesFiles(path) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if file := r.files[use.Text]; file != nil {
			whole, _ := filepath.Abs(file.Path) // as for the manifest, which would have failed
			whole = cmp.Or(r.copies[use.Text], whole)
			return config.Contract(spec.With(config.UseKey, config.NewScalar(whole, use.At)))
		}
	}
	return value.String()
}
