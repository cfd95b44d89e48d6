package scenario

import (
	"path/filepath"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/traces"
	"github.com/gridloom/gridloom/workloads"
)

// Inspect reads a file, or builds something named, without a scenario around it.
// Hosts always come as a Platform. A scenario file gives its platform and workload.
func (r *Resolver) Inspect(spec string) (*workloads.Contents, error) {
	if _, err := confined.Stat(filepath.Join(spec, traces.ManifestFile)); err == nil {
		return r.inspectResult(spec)
	}
	node, err := config.Expand(config.NewScalar(spec, input.Position{}))
	if err != nil {
		return nil, err
	}
	use := node.Get(config.UseKey)
	c := &workloads.Contents{Format: "built-in"}
	platform, isPlatform := definition.Find(r.Catalog.Platforms, use)
	workload, isWorkload := definition.Find(r.Catalog.Workloads, use)
	if platform.Own || workload.Own {
		c.Format = "defined"
	}
	if !isPlatform && !isWorkload {
		r.mu.Lock()
		file, _, err := r.parseWithOptions("file or name", node, append(definition.Names(r.Catalog.Workloads), definition.Names(r.Catalog.Platforms)...))
		r.mu.Unlock()
		switch {
		case err != nil:
			return nil, err
		case file.keys.Get("workload") != nil:
			return r.inspectScenario(file.keys)
		case file.keys != nil:
			c.Format, isPlatform = "yaml", file.keys.Get("hosts") != nil || file.keys.Get("platform") != nil
		case file.contents.Workload != nil && len(only(node, shapeKeys().Keys()).Entries) > 0:
			*c = *file.contents
		case file.contents.Workload != nil: // it needs no platform
			*c = *file.contents
			c.Workload, err = r.resolveWorkload(node, nil, RunKey(1, 0), true)
			return c, err
		default:
			c.Format, c.Notes, isPlatform = file.contents.Format, file.contents.Notes, true
		}
	}
	if isPlatform {
		c.Platform, err = r.resolvePlatform(node, hostNeeds{}, RunKey(1, 0).Named("platform"))
		return c, err
	}
	s, err := r.resolveRoot((&config.Node{Kind: config.Map}).With("workload", node))
	if err != nil {
		return nil, err
	}
	c.Workload = s.Workload
	return c, nil
}

func (r *Resolver) inspectScenario(root *config.Node) (*workloads.Contents, error) {
	s, err := r.resolveRoot(root)
	if err != nil {
		return nil, err
	}
	return &workloads.Contents{Format: "scenario", Platform: s.Platform, Workload: s.Workload}, nil
}

// inspectResult returns the platform and workload of a result's first run.
func (r *Resolver) inspectResult(dir string) (*workloads.Contents, error) {
	d, err := r.readResult(dir)
	if err != nil {
		return nil, err
	}
	sweep, err := r.Expand(d)
	if err != nil {
		return nil, err
	}
	first, err := sweep.Point(0)
	if err != nil {
		return nil, err
	}
	return r.inspectScenario(first.Document.root)
}

func (r *Resolver) resolveRoot(root *config.Node) (*Setup, error) {
	d, err := newDocument(root)
	if err != nil {
		return nil, err
	}
	return r.Resolve(d)
}
