package scenario

import (
	"slices"
	"sync"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/workloads"
)

// A shape is the keys that change the jobs of a workload from anywhere.
type shape struct {
	At input.Position
	workloads.JobTerms
	Files       []keys.SharedFile `doc:"files that all jobs share, and that tasks read and write"`
	OfferedLoad float64           `min:"1e-9" max:"1e9" doc:"scales all gaps between arrivals, so that the workload asks for this share of the platform"`
}

var shapeKeys = sync.OnceValue(config.MustSchema[shape])

// splitShape takes those keys out of a workload's. A generator keeps any that it has as parameters.
func (r *Resolver) splitShape(node *config.Node) (rest *config.Node, s shape, err error) {
	taken := slices.DeleteFunc(shapeKeys().Keys(), func(key string) bool { return r.hasParameter(node, key) })
	if entry, named := definition.Find(r.Catalog.Workloads, node.Get(config.UseKey)); named {
		err = checkKeys(node.Without(config.UseKey), entry.Params().Keys(), taken)
	} else if node.Get(config.UseKey) == nil && node.Get(mixKey) == nil {
		err = checkKeys(node, listedSchema().Keys(), []string{config.UseKey, mixKey}, streamSchema().Keys(), taken)
	}
	if err == nil {
		err = shapeKeys().Decode(only(node, taken), &s)
	}
	return node.Without(taken...), s, err
}

func (r *Resolver) hasParameter(workload *config.Node, key string) bool {
	entry, named := definition.Find(r.Catalog.Workloads, workload.Get(config.UseKey))
	return named && entry.Params().Field(key) != nil
}

// checkKeys is for a map whose keys are shared out among several decoders, none of which could suggest the others'.
func checkKeys(node *config.Node, lists ...[]string) error {
	known := slices.Concat(lists...)
	for _, e := range node.Entries {
		if !slices.Contains(known, e.Key) {
			return e.At.Locate(input.Unknown("key", e.Key, known))
		}
	}
	return nil
}

// shaped applies a shape. Unless it is generated, a workload may be empty, and has no load to scale.
func (r *Resolver) shaped(w *entities.Workload, s shape, platform *entities.Platform, generated bool) (_ *entities.Workload, err error) {
	if s.Files != nil {
		files, err := keys.SharedFiles(s.Files)
		if err != nil {
			return nil, err
		}
		w = new(*w) // other runs may share it
		w.Files = slices.Concat(w.Files, files)
	}
	if s.JobTerms == (workloads.JobTerms{}) && s.OfferedLoad == 0 {
		return w, nil
	}
	target := r.targetOf(platform)
	if w, err = s.Apply(w, target); err == nil && s.OfferedLoad > 0 && generated {
		w, err = workloads.AtLoad(w, s.OfferedLoad, target)
	}
	return w, s.At.Locate(err)
}

// outerKeys returns those that a workload may have around its list or its file.
func (r *Resolver) outerKeys() []string {
	return slices.Concat(vmSchema().Keys(), streamSchema().Keys(), shapeKeys().Keys())
}

// opened returns a workload with the outer keys of the file that it uses, if that is in our own keys. If the
// file holds a mix, it returns that. A list stays in its file, by whose name it is cached.
func (r *Resolver) opened(node *config.Node) (*config.Node, error) {
	use := node.Get(config.UseKey)
	if _, named := definition.Find(r.Catalog.Workloads, use); named || use == nil {
		return node, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	file, _, err := r.parseWithOptions("workload", node.Without(r.outerKeys()...), definition.Names(r.Catalog.Workloads))
	if err != nil || file.keys == nil {
		return node, err
	}
	whole, err := file.writtenOut("workload", node.Without(mixKey))
	if err != nil {
		return nil, err
	} else if isMix(whole) {
		return withSettings(whole, node.Get(mixKey))
	}
	if err = checkKeys(whole, listedSchema().Keys(), r.outerKeys()); err != nil {
		return nil, err
	}
	for _, e := range only(whole, r.outerKeys()).Entries {
		node = node.With(e.Key, e.Value)
	}
	return node, nil
}
