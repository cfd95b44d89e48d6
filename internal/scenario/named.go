package scenario

import (
	"maps"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys/definition"
)

// hostKinds are the keys, of a platform or one of its hosts, whose values are a name with parameters.
func hostKinds() map[string]definition.Kind {
	return map[string]definition.Kind{"governor": definition.Governor, "power_model": definition.PowerModel}
}

// hostKeyIn returns where a path leads into a key of hostKinds, or -1.
func hostKeyIn(path []string) int {
	at := 1
	if len(path) > 1 && path[1] == "hosts" {
		at = 3
	}
	if path[0] != "platform" || at+1 >= len(path) || hostKinds()[path[at]] == "" {
		return -1
	}
	return at
}

// expandHostKey spells out a key of hostKinds wherever a platform has it, so that a path can lead into it.
func expandHostKey(platform *config.Node, key string) (_ *config.Node, err error) {
	if value := platform.Get(key); value != nil {
		if value, err = config.Expand(value); err != nil {
			return nil, err
		}
		platform = platform.With(key, value)
	}
	if hosts := platform.Get("hosts"); hosts != nil {
		changed := *hosts
		changed.Items = slices.Clone(hosts.Items)
		for i, host := range hosts.Items {
			if changed.Items[i], err = expandHostKey(host, key); err != nil {
				return nil, err
			}
		}
		platform = platform.With("hosts", &changed)
	}
	return platform, nil
}

// usesOf returns the names that a key has at any point of a sweep. The key is a component, or
// one that is anywhere inside the component.
func (d Document) usesOf(component, key string) (uses []*config.Node) {
	var walk func(path string, value *config.Node)
	walk = func(path string, value *config.Node) {
		if path == "workload.tasks" || path == "workload.mix.tasks" { // which may be many
			return
		}
		if steps := strings.Split(path, "."); inMix(steps) && len(steps) == 4 && steps[3] == config.UseKey { // as a sweep has it
			path = "workload.mix.use"
		}
		for _, item := range value.Items {
			walk(path, item)
		}
		if value.Kind == config.Scalar && strings.HasSuffix("."+path, "."+key+"."+config.UseKey) {
			uses = append(uses, value)
			return
		}
		if value.Kind == config.Scalar && (path == component || strings.HasSuffix(path, "."+key)) {
			if value, _ = config.Expand(value); value == nil { // found out later
				return
			}
		}
		for _, e := range value.Entries {
			walk(path+"."+e.Key, e.Value)
		}
	}
	entries := d.root.Entries
	if sweep := d.root.Get("sweep"); sweep != nil {
		entries = slices.Concat(entries, sweep.Entries)
	}
	for _, e := range entries {
		if strings.HasPrefix(e.Key+".", component+".") {
			walk(e.Key, e.Value)
		}
	}
	return uses
}

// CheckDefined finds what a result's scenario names, other than brokers, that is neither in the
// catalog nor among the result's inputs.
func (r *Resolver) CheckDefined(d Document, dir string) error {
	type place struct {
		component, key string
		kind           definition.Kind
	}
	places := []place{{"workload", "workload", definition.Workload}, {"workload", "vms", definition.Workload}, {"workload", mixKey, definition.Workload}, {"platform", "platform", definition.Platform}}
	for _, key := range slices.Sorted(maps.Keys(hostKinds())) {
		places = append(places, place{"platform", key, hostKinds()[key]})
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range places {
		for _, use := range d.usesOf(p.component, p.key) {
			_, known := definition.Find(r.Catalog.Of(p.kind), use)
			if !known && r.files[use.Text] == nil && definition.CheckName(p.kind, use.Text) == nil {
				return input.Position{File: dir}.Errorf("the result uses the %s %s, which this program does not define; it needs the program that made it", p.kind, use.Text)
			}
		}
	}
	return nil
}
