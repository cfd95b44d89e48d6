package workloads

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/workloads/internal/gpulist"
)

func (o Options) forGPUs() gpulist.Options {
	return gpulist.Options{ReferenceSpeed: o.speed(), Slice: o.slice(), Millicores: o.Millicores, Demand: o.Demand}
}

func (r *reading) podList() (err error) {
	if r.pods, r.Skipped, err = gpulist.ReadPods(r.file, r.options.forGPUs(), &r.notes); err == nil {
		r.Workload, err = r.pods.Listed()
	}
	return err
}

func (r *reading) nodeList() (err error) {
	r.Hosts, r.Skipped, err = gpulist.ReadNodes(r.file, &r.notes)
	return err
}

func (r *reading) gpuJobList() (err error) {
	if r.gpuJobs, r.Skipped, err = gpulist.ReadJobs(r.file, r.options.forGPUs(), &r.notes); err == nil {
		r.Workload, err = r.gpuJobs.On(nil)
	}
	return err
}

func (r *reading) gpuCluster() (err error) {
	r.Hosts, err = gpulist.ReadCluster(r.file, &r.notes)
	return err
}

// InMillicores reports whether the tasks count thousandths of a CPU, and so need the hosts of [Contents.FitHosts].
func (c *Contents) InMillicores() bool { return c.pods != nil && c.pods.InMillicores() }

// DrawnOn is [Contents.WorkloadOn] for one run. Only pods that are read with a Demand depend on its key.
func (c *Contents) DrawnOn(platform *entities.Platform, key sim.Key) (w *entities.Workload, notes []string, err error) {
	if c.pods == nil || !c.pods.AreDrawn() {
		return c.WorkloadOn(platform)
	}
	if w, err = c.pods.Draw(key.Named("pods").Rand(), platform.Resources().Of("gpu")); err != nil {
		return nil, nil, input.Position{File: c.Workload.File}.Locate(err)
	}
	w.File = c.Workload.File
	return w, nil, nil
}
