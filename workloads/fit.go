package workloads

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads/internal/gpulist"
)

// FitHosts changes the hosts on which the workload is to run into what its format means by
// them, and returns notes on that. It may drop the last ones. Format is that of the hosts' file, if any.
func (c *Contents) FitHosts(hosts []entities.Host, format string) (_ []entities.Host, notes []string) {
	if c.InMillicores() {
		gpulist.Millicores(hosts)
	}
	if c.batsim == nil || len(hosts) == 0 {
		return hosts, nil
	}
	return c.batsim.Resources(hosts, format == "simgrid")
}

// WorkloadOn returns the workload for a platform, and notes on it. Batsim's jobs take whole
// hosts, those of SWF have memory for each processor, and GPU jobs may need several hosts, so their tasks depend on the
// hosts. The field Workload has them for the hosts that the file implies.
func (c *Contents) WorkloadOn(platform *entities.Platform) (w *entities.Workload, notes []string, err error) {
	switch {
	case c.batsim != nil:
		w, err = c.batsim.On(platform.Hosts())
	case c.sacct != nil:
		w, notes = c.sacct.On(platform)
	case c.swf != nil:
		w, notes = c.swf.On(platform.Hosts())
	case c.gpuJobs != nil:
		w, err = c.gpuJobs.On(platform.Hosts())
	default:
		return c.Workload, nil, nil
	}
	if err != nil {
		return nil, nil, input.Position{File: c.Workload.File}.Locate(err)
	}
	w.File, w.Hosts = c.Workload.File, c.Workload.Hosts
	return w, notes, nil
}
