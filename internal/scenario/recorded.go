package scenario

import (
	"errors"
	"fmt"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/units"
)

const (
	recordedPlatform = "recorded"
	submitHost       = "submit" // the store that stands for it
)

// recordedParams are those of the platform that a workflow's record brings.
type recordedParams struct {
	SubmitBandwidth units.Bandwidth `doc:"of the submit host, a store through which every file then goes; no file takes time if not given"`
}

// build is not reached by a scenario, whose resolver reads the record.
func (recordedParams) build(sim.Key) ([]entities.Host, *network.Topology, error) {
	return nil, nil, errors.New("it needs the record of a workflow")
}

// placeWork returns the platform and the workload as they are to be resolved, and what the workload says of its hosts.
func (r *Resolver) placeWork(platform, workload *config.Node) (_, _ *config.Node, needs hostNeeds, err error) {
	if entry, named := definition.Find(r.Catalog.Platforms, platform.Get(config.UseKey)); !named || entry.Own || entry.Name != recordedPlatform {
		needs, err = r.hostNeedsOf(workload, namesHosts(platform))
		return platform, workload, needs, err
	}
	use := platform.Get(config.UseKey)
	platform, generator, err := r.splitGenerator(platform)
	if err != nil {
		return nil, nil, needs, err
	} else if platform.Get("hosts") != nil {
		return nil, nil, needs, use.At.Errorf("the platform has both use and hosts; give one")
	}
	platform = platform.Without(config.UseKey)
	if params, _ := generator.params.(*recordedParams); params.SubmitBandwidth > 0 && workload != nil {
		if platform.Get("stores") != nil || workload.Get("home") != nil {
			return nil, nil, needs, use.At.Errorf("submit_bandwidth makes the only store, and the workflow's home, so leave out stores and home")
		}
		store := (&config.Node{At: use.At, Kind: config.Map}).With("name", config.NewScalar(submitHost, use.At)).
			With("bandwidth", config.NewScalar(fmt.Sprint(float64(params.SubmitBandwidth)), use.At))
		platform = platform.With("stores", &config.Node{At: use.At, Kind: config.List, Items: []*config.Node{store}})
		workload = workload.With("home", config.NewScalar(submitHost, use.At))
		if workload.Get("own_copies") == nil {
			workload = workload.With("own_copies", config.NewScalar("true", use.At))
		}
	}
	needs, err = r.recordedMachines(workload)
	if errors.Is(err, errNoRecord) {
		err = use.At.Locate(err)
	}
	return platform, workload, needs, err
}

var errNoRecord = errors.New("the platform recorded needs a workload that is one WfFormat file, whose record lists the machines")

func (r *Resolver) recordedMachines(workload *config.Node) (w hostNeeds, err error) {
	use := workload.Get(config.UseKey)
	if _, generated := definition.Find(r.Catalog.Workloads, use); generated || use == nil {
		return w, errNoRecord
	}
	node := workload.Without(r.outerKeys()...)
	contents, err := r.sharedWorkload(node)
	if err != nil {
		return w, err
	} else if contents.RecordedMachines == nil {
		return w, errNoRecord
	}
	w.key = "\x00recorded\x00" + cacheKey(node)
	w.implied, err = contents.RecordedMachines()
	return w, err
}
