package scenario

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
)

const (
	// setAxis is the axis whose values each set several paths, after the other axes have set theirs.
	setAxis = "set"
	tuneKey = "tune"
)

func isOfBroker(e config.Entry) bool { return strings.HasPrefix(e.Key+".", "broker.") }

func checkSettings(a *axis) error {
	seen := map[string]bool{}
	for _, setting := range a.listed {
		if seen[setting.String()] {
			return setting.At.Errorf("set has the value %s twice; to repeat runs, use repeats", setting)
		}
		seen[setting.String()] = true
		if setting.Kind != config.Map {
			return setting.At.Errorf("each value of set maps paths to values, as in {broker: heft, network: ideal}")
		}
		for _, e := range setting.Entries {
			if !isSweepable(strings.Split(e.Key, ".")) || e.Key == "seed" {
				return e.At.Errorf("%q cannot be swept in set", e.Key)
			}
		}
	}
	return nil
}

// yielding returns the values of the axis set, changed so that they leave a path as a flag has set it.
func yielding(settings *config.Node, key string, value *config.Node) *config.Node {
	kept, seen := &config.Node{At: settings.At, Kind: config.List}, map[string]bool{}
	for _, written := range settings.Items {
		setting := written
		if written.Kind == config.Map {
			setting = written.Without(key, key+"."+config.UseKey)
		}
		if slices.ContainsFunc(setting.Entries, func(e config.Entry) bool { return strings.HasPrefix(key, e.Key+".") }) {
			setting = setting.With(key, value)
		}
		if !seen[setting.String()] {
			seen[setting.String()], kept.Items = true, append(kept.Items, setting)
		}
	}
	return kept
}

// WithSetting returns the document with each path of a setting set, in order.
func (d Document) WithSetting(setting *config.Node) (_ Document, err error) {
	for _, e := range setting.Entries {
		if d, err = d.With(strings.Split(e.Key, "."), e.Value); err != nil {
			return d, err
		}
	}
	return d, nil
}

// Get returns a top-level key as it is written, or nil.
func (d Document) Get(key string) *config.Node { return d.root.Get(key) }

// Without returns the document less some top-level keys.
func (d Document) Without(keys ...string) Document { return Document{d.root.Without(keys...)} }

// Trying returns the document that sweeps settings, as its slowest axis, on so many repeats from a first.
func (d Document) Trying(settings []*config.Node, first, repeats int64) Document {
	sweep := &config.Node{Kind: config.Map, Entries: []config.Entry{{Key: setAxis, Value: &config.Node{Kind: config.List, Items: settings}}}}
	if others := d.root.Get("sweep"); others != nil {
		sweep.Entries = append(sweep.Entries, others.Entries...)
	}
	number := func(n int64) *config.Node { return config.NewScalar(strconv.FormatInt(n, 10), input.Position{}) }
	return Document{d.root.With("sweep", sweep).With("repeat", number(first)).With("repeats", number(repeats))}
}

// YAML returns a document as a file in dir would have it. The resolver must have read its files.
func (r *Resolver) YAML(d Document, dir string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	var text strings.Builder
	for _, e := range r.seenFrom(dir, d.root).Entries {
		if field := topKeys().Field(e.Key); field == nil || e.Value.Kind != config.Scalar || e.Value.Text != field.Default {
			// In a list, a scalar is quoted as a file needs it.
			value := (&config.Node{Kind: config.List, Items: []*config.Node{e.Value}}).String()
			fmt.Fprintf(&text, "%s: %s\n", e.Key, value[1:len(value)-1])
		}
	}
	return text.String()
}

// seenFrom returns a tree in which the names of files lead to them from a folder.
func (r *Resolver) seenFrom(dir string, n *config.Node) *config.Node {
	moved := *n
	moved.Items, moved.Entries = nil, nil
	for _, item := range n.Items {
		moved.Items = append(moved.Items, r.seenFrom(dir, item))
	}
	for _, e := range n.Entries {
		e.Value = r.seenFrom(dir, e.Value)
		moved.Entries = append(moved.Entries, e)
	}
	if n.Kind != config.Scalar {
		return &moved
	}
	if file := r.files[n.Text]; file != nil && !file.Piped && !filepath.IsAbs(n.Text) {
		moved.Text = relativePath(dir, file.Path)
	} else if kept := r.copies[n.Text]; kept != "" && filepath.IsLocal(relativePath(dir, kept)) { // of a pipe, by a result in the folder
		moved.Text = relativePath(dir, kept)
	} else if spec, err := config.Expand(n); err == nil && len(spec.Entries) > 1 && r.files[spec.Get(config.UseKey).Text] != nil {
		return r.seenFrom(dir, spec)
	}
	return &moved
}

func relativePath(dir, path string) string {
	dir, _ = filepath.Abs(dir) // they fail only without a working folder, in which the file was read
	path, _ = filepath.Abs(path)
	relative, err := filepath.Rel(dir, path)
	if err != nil { // it is on another volume
		return path
	} else if !strings.ContainsAny(relative, `./\`) { // a built-in name would prevail
		relative = "./" + relative
	}
	return filepath.ToSlash(relative)
}
