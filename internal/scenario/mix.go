package scenario

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/workloads"
)

const mixKey, nameKey = "mix", "name"

const mostMixEntries = 10_000

// isMix leaves the key to a generator that has such a parameter.
func isMix(workload *config.Node) bool {
	return workload.Get(mixKey) != nil && workload.Get(config.UseKey) == nil
}

type mixEntry struct {
	name string
	at   input.Position
	node *config.Node // without its name
}

func (e mixEntry) blame(err error) error {
	return input.Within(fmt.Sprintf("mix entry %q", e.name), e.at.Locate(err))
}

// entriesOf names the entries of a mix, and spells them out as maps.
func entriesOf(mix *config.Node) ([]mixEntry, error) {
	if mix.Kind != config.List || len(mix.Items) == 0 || len(mix.Items) > mostMixEntries {
		return nil, mix.At.Errorf("mix must list from 1 to %d workloads, as in [{name: a, use: bag, interval: 60}]", mostMixEntries)
	}
	entries, taken := make([]mixEntry, len(mix.Items)), map[string]bool{}
	for i, item := range mix.Items {
		node, err := config.Expand(item)
		if err != nil {
			return nil, err
		} else if node.Kind != config.Map {
			return nil, item.At.Errorf("entry %d of the mix is no workload: expected a name, a file, or keys such as use", i)
		}
		entries[i] = mixEntry{at: item.At, node: node.Without(nameKey)}
		if name := node.Get(nameKey); name != nil && name.Text == "" {
			return nil, name.At.Errorf("the name of entry %d of the mix must be a text", i)
		} else if name != nil {
			entries[i].name, taken[name.Text] = name.Text, true
		}
	}
	for i := range entries {
		if e := &entries[i]; e.name == "" {
			e.name = freeName(e.node, taken)
		}
	}
	return entries, nil
}

// freeName calls an entry after its generator or file.
func freeName(entry *config.Node, taken map[string]bool) string {
	stem := "tasks"
	if use := entry.Get(config.UseKey); use != nil {
		stem, _, _ = strings.Cut(filepath.Base(use.Text), ".")
		stem = cmp.Or(stem, "file")
	}
	name := stem
	for n := 2; taken[name]; n++ {
		name = stem + "-" + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}

// openedEntries also reads their files.
func (r *Resolver) openedEntries(workload *config.Node) ([]mixEntry, error) {
	entries, err := entriesOf(workload.Get(mixKey))
	for i := range entries {
		e := &entries[i]
		if e.node, err = r.opened(e.node); err != nil {
			return nil, e.blame(err)
		} else if isMix(e.node) {
			return nil, e.blame(e.at.Errorf("it is a mix itself; list its entries here"))
		} else if vms := only(e.node, vmSchema().Keys()).Entries; len(vms) > 0 {
			return nil, e.blame(vms[0].At.Errorf("VMs are the hosts of all entries, so give %s beside mix", vms[0].Key))
		}
	}
	return entries, err
}

// resolveMix gives the common terms to the entries that lack their own.
func (r *Resolver) resolveMix(node *config.Node, common workloads.JobTerms, platform *entities.Platform, key sim.Key, generate bool) (*entities.Workload, error) {
	if err := checkKeys(node, []string{mixKey}, shapeKeys().Keys(), vmSchema().Keys()); err != nil {
		return nil, fmt.Errorf("%w; other keys go in an entry of the mix", err)
	}
	entries, err := r.openedEntries(node)
	if err != nil {
		return nil, err
	}
	parts := make([]workloads.Entry, len(entries))
	for i, e := range entries {
		w, err := r.resolveEntry(e, common, platform, key.Named(mixKey).Named(e.name), generate)
		if err != nil {
			return nil, e.blame(err)
		}
		parts[i] = workloads.Entry{Name: e.name, Workload: w}
	}
	return workloads.Mix(parts...)
}

func (r *Resolver) resolveEntry(e mixEntry, common workloads.JobTerms, platform *entities.Platform, key sim.Key, generate bool) (*entities.Workload, error) {
	node, own, err := r.splitShape(e.node)
	if err != nil {
		return nil, err
	}
	w, err := r.resolveWorkload(node, platform, key, generate)
	if err != nil {
		return nil, err
	}
	located := *w // other runs may share it
	located.Locate = func(line int, cause error) error {
		if line == 0 {
			return e.at.Locate(cause)
		}
		return w.Blame(input.Position{Line: line}.Locate(cause))
	}
	own.JobTerms = own.Or(common)
	return r.shaped(&located, own, platform, generate)
}

// hostNeedsOfMix has the hosts that the entries imply, which must be the same. No entry has others' hosts fitted to it.
func (r *Resolver) hostNeedsOfMix(workload *config.Node, hostsNamed bool) (w hostNeeds, _ error) {
	if hostsNamed {
		return w, nil
	}
	entries, err := r.openedEntries(workload)
	first := ""
	for _, e := range entries {
		switch own, err := r.hostNeedsOf(e.node, false); {
		case err != nil:
			return w, e.blame(err)
		case own.implied == nil:
		case w.implied == nil:
			w, first = own, e.name
		case !reflect.DeepEqual(own.implied, w.implied):
			return w, e.blame(e.at.Errorf("it implies other hosts than %q does; give the scenario a platform", first))
		}
	}
	return w, err
}

// inMix reports whether a path leads to a key inside an entry.
func inMix(path []string) bool { return len(path) > 3 && path[0] == "workload" && path[1] == mixKey }

// spelledOut has each entry of a mix be a map with its name, so that a path can lead into it, and a swept use does not rename it.
func spelledOut(workload *config.Node) (*config.Node, error) {
	mix := *workload.Get(mixKey)
	entries, err := entriesOf(&mix)
	if err != nil {
		return nil, err
	}
	mix.Items = make([]*config.Node, len(entries))
	for i, e := range entries {
		mix.Items[i] = e.node.With(nameKey, config.NewScalar(e.name, e.at))
	}
	return workload.With(mixKey, &mix), nil
}

// withSettings applies what paths have set in a mix whose file had not been read then. There may be nothing.
func withSettings(workload, settings *config.Node) (_ *config.Node, err error) {
	if settings == nil {
		return workload, nil
	} else if settings.Kind != config.Map {
		return workload.With(mixKey, settings), nil
	}
	var set func(path []string, value *config.Node)
	set = func(path []string, value *config.Node) {
		if value.Kind != config.Map && err == nil {
			workload, err = workload.WithPath(path, value)
		}
		for _, e := range value.Entries {
			set(append(path, e.Key), e.Value)
		}
	}
	workload, err = spelledOut(workload)
	set([]string{mixKey}, settings)
	return workload, err
}

// schemasInMix returns those of all that an entry, which a path has by name or index, is at any point of a sweep.
func (r *Resolver) schemasInMix(d Document, entry string) []*config.Schema {
	uses := d.usesOf("workload", mixKey)
	if workload := d.root.Get("workload"); isMix(workload) {
		entries, _ := entriesOf(workload.Get(mixKey)) // found out later
		for i, e := range entries {
			if e.name == entry || strconv.Itoa(i) == entry {
				uses = []*config.Node{e.node.Get(config.UseKey)}
			}
		}
	}
	if swept := d.root.Get("sweep").Get("workload.mix." + entry + "." + config.UseKey); swept != nil {
		uses = slices.Concat(swept.Items, []*config.Node{swept})
	}
	if named := paramsOf(r.Catalog.Workloads, uses); named != nil {
		return named
	}
	return []*config.Schema{listedSchema(), fileOptionsSchema()}
}
