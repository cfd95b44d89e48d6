package scenario

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/workloads"
)

// hostNeeds are what a workload has to say about its platform.
type hostNeeds struct {
	implied []entities.Host     // if the scenario names none
	fitted  *workloads.Contents // whose format has its own view of the hosts that it names
	key     string              // tells these needs from others
}

// A hostImplier is a generator that brings its own hosts.
type hostImplier interface {
	ImpliedHosts() ([]entities.Host, error)
}

func impliedHosts(name string, generator hostImplier) (_ []entities.Host, err error) {
	defer definition.Recover("workload "+name, &err)
	return generator.ImpliedHosts()
}

// hostNeedsOf asks a generator, or the workload of a file.
func (r *Resolver) hostNeedsOf(workload *config.Node, hostsNamed bool) (w hostNeeds, err error) {
	if workload, err = r.opened(workload); err != nil {
		return w, err
	}
	use := workload.Get(config.UseKey)
	if isMix(workload) {
		return r.hostNeedsOfMix(workload, hostsNamed)
	} else if use == nil {
		return w, nil
	}
	node, _, err := r.splitShape(workload.Without(vmSchema().Keys()...))
	if err != nil {
		return w, err
	}
	entry, builtIn := definition.Find(r.Catalog.Workloads, use)
	if !builtIn {
		w, err = r.hostNeedsOfFile(node, hostsNamed, workload.Get("vms") != nil)
	} else if params, implies := entry.NewParams().(hostImplier); implies && !hostsNamed {
		if err = entry.Params().Decode(node.Without(config.UseKey), params); err == nil {
			w.implied, err = impliedHosts(entry.Name, params)
			err = use.At.Locate(err)
		}
	}
	if w.implied != nil || w.fitted != nil {
		w.key = "\x00" + cacheKey(node)
	}
	return w, err
}

func (r *Resolver) hostNeedsOfFile(node *config.Node, hostsNamed, inVMs bool) (w hostNeeds, err error) {
	switch c, err := r.sharedWorkload(node.Without(streamSchema().Keys()...)); {
	case err != nil:
		return w, err
	case !hostsNamed:
		if w.implied = c.Workload.Hosts; w.implied == nil {
			r.warnOfALogWithoutHosts(c)
		}
	case (c.Format == "batsim" || c.InMillicores()) && !inVMs:
		w.fitted = c
	}
	return w, nil
}

// warnOfALogWithoutHosts speaks up where a log is about to run on the default platform,
// which is not the machine that it comes from.
func (r *Resolver) warnOfALogWithoutHosts(c *workloads.Contents) {
	var lack, machines string
	switch c.Format {
	case "swf":
		lack, machines = "no MaxProcs in its header gives the log's machine", "machine list"
	case "sacct":
		lack, machines = "the log does not describe its cluster", "slurm.conf"
	default:
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.warnOnce(c.Workload.File + ": " + lack + ", so it runs on the default platform, metacentrum; " +
		"name its " + machines + " with --platform, or give a size, as in --set 'platform.hosts=[{name: node, count: 128}]'")
}
