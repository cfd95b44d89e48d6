package workloads

import (
	"slices"
	"sync"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads/internal/alea"
	"github.com/gridloom/gridloom/workloads/internal/batsim"
	"github.com/gridloom/gridloom/workloads/internal/dax"
	"github.com/gridloom/gridloom/workloads/internal/dot"
	"github.com/gridloom/gridloom/workloads/internal/etc"
	"github.com/gridloom/gridloom/workloads/internal/gpulist"
	"github.com/gridloom/gridloom/workloads/internal/gwf"
	"github.com/gridloom/gridloom/workloads/internal/planetlab"
	"github.com/gridloom/gridloom/workloads/internal/simgrid"
	"github.com/gridloom/gridloom/workloads/internal/slurm"
	"github.com/gridloom/gridloom/workloads/internal/stg"
	"github.com/gridloom/gridloom/workloads/internal/swf"
	"github.com/gridloom/gridloom/workloads/internal/table"
	"github.com/gridloom/gridloom/workloads/internal/vmtrace"
	"github.com/gridloom/gridloom/workloads/internal/wfformat"
)

// Contents is what a file holds: a workload, a whole platform, or just hosts.
type Contents struct {
	Format   string
	Workload *entities.Workload
	Platform *entities.Platform
	Hosts    []entities.Host
	Slurm    *entities.Slurm // how those are scheduled, or nil
	Notes    []string        // what was mended or left out
	Skipped  int             // lines or jobs of a log that were of no use

	// RecordedMachines returns the hosts on which a workflow was recorded. It is nil if the format has no record.
	RecordedMachines func() ([]entities.Host, error)

	// The formats whose tasks depend on the hosts; see [Contents.WorkloadOn].
	batsim  *batsim.Trace
	swf     *swf.Log
	sacct   *slurm.Log
	gpuJobs *gpulist.Jobs
	pods    *gpulist.Pods
}

// DefaultReferenceSpeed is the speed, in flop/s, at which a recorded second is taken.
const DefaultReferenceSpeed = 1e9

type format struct {
	name      string
	recognize func(text []byte) bool
	read      func(*reading) error
}

// formats returns them in the order in which they are tried.
func formats() []format {
	return []format{
		{"opendc", vmtrace.IsOpenDC, (*reading).openDC},
		{"bitbrains", vmtrace.IsBitbrains, (*reading).bitbrains},
		{"planetlab", input.IsTar, (*reading).planetLab},
		{"simgrid", simgrid.Recognize, (*reading).simGrid},
		{"dax", dax.Recognize, func(r *reading) error { return r.oneJob(dax.Read(r.file, r.options.forWorkflow(), &r.notes)) }},
		{"batsim", batsim.Recognize, (*reading).batsimTrace},
		{"wfformat", wfformat.Recognize, (*reading).wfFormat},
		{"dot", dot.Recognize, func(r *reading) error { return r.oneJob(dot.Read(r.file, &r.notes)) }},
		{"openb-pods", gpulist.IsPods, (*reading).podList},
		{"openb-nodes", gpulist.IsNodes, (*reading).nodeList},
		{"gpu-jobs", gpulist.IsJobs, (*reading).gpuJobList},
		{"gpu-cluster", gpulist.IsCluster, (*reading).gpuCluster},
		{"azure", vmtrace.IsAzure, (*reading).azure},
		{"gwf", gwf.Recognize, (*reading).gwf},
		{"slurm.conf", slurm.IsConf, (*reading).slurmConf},
		{"machines", isMachineList, (*reading).machines},
		{"swf", isLog, (*reading).swfLog},
		{"csv", table.Recognize, (*reading).csv},
		{"stg", stg.Recognize, func(r *reading) error { return r.oneJob(stg.Read(r.file, r.options.forWorkflow(), &r.notes)) }},
		{"etc", etc.Recognize, (*reading).etc},
		{"sacct", slurm.IsLog, (*reading).sacctLog},
	}
}

// isMachineList leaves a list of ours to the CSV reader.
func isMachineList(text []byte) bool {
	line, found := alea.Find(text)
	return found && !table.HeadsRow(text, line)
}

// isLog does so too.
func isLog(text []byte) bool {
	const fields = 18
	return swf.Recognize(text) && !table.IsWide(text, fields)
}

// Parse reads the bytes of a file, which may be gzipped. Errors and tasks refer to
// it by the given path. The contents may keep the bytes, which must then not change.
func Parse(path string, data []byte, options Options) (*Contents, error) {
	file, err := input.NewFile(path, data)
	if err != nil {
		return nil, err
	}
	known := formats()
	i := slices.IndexFunc(known, func(f format) bool { return f.recognize(file.Text) })
	if i < 0 {
		return nil, file.At(1).Errorf("the format is not recognised, or the file is truncated; it begins with %.40q; expected WfFormat, DAX, DOT, STG, GWF, SWF, sacct, slurm.conf, Batsim JSON, "+
			"an ETC matrix, a SimGrid platform, an Alea machine list, a list of GPU jobs, pods or nodes, PlanetLab, Bitbrains or OpenDC traces in a folder or a tar archive, Azure's vmtable, or CSV or Parquet with a column name or id", file.Text)
	}
	r := reading{file: file, options: options, Contents: Contents{Format: known[i].name}}
	if err = options.check(r.Format); err == nil && !input.IsParquet(file.Text) && !input.IsTar(file.Text) && !slices.Contains([]string{"simgrid", "dax", "batsim", "wfformat", "dot"}, r.Format) {
		err = file.CheckLines()
	}
	if err == nil {
		err = known[i].read(&r)
	}
	if err != nil {
		return nil, file.At(0).Locate(err)
	}
	if r.Workload != nil {
		r.Workload.File = path
	}
	r.Notes = append(r.notes.List(), r.Notes...)
	return new(r.Contents), nil
}

// A reading is a file on its way to being contents.
type reading struct {
	Contents
	file    *input.File
	options Options
	notes   input.Notes
}

func (r *reading) oneJob(job entities.Job, err error) error {
	if err == nil {
		r.Workload = entities.NewWorkload([]entities.Job{job}, nil)
	}
	return err
}

func (r *reading) wfFormat() error {
	file, speed := r.file, r.options.speed()
	r.RecordedMachines = sync.OnceValues(func() ([]entities.Host, error) { return wfformat.Machines(file, speed) })
	return r.oneJob(wfformat.Read(file, r.options.forWorkflow(), &r.notes))
}

func (r *reading) simGrid() (err error) {
	r.Platform, err = simgrid.Read(r.file, r.options.Open, &r.notes)
	return err
}

func (r *reading) gwf() error {
	options, err := r.options.forGWF()
	if err == nil {
		r.Workload, err = gwf.Read(r.file, options, &r.notes)
	}
	return err
}

func (r *reading) swfLog() error {
	options, err := r.options.forSWF()
	if err != nil {
		return err
	}
	if r.swf, r.Skipped, err = swf.Read(r.file, options, &r.notes); err != nil {
		return err
	}
	r.Workload, _ = r.swf.On(r.swf.Hosts) // whose memory is unlimited, so there is nothing to note
	r.Workload.Hosts = r.swf.Hosts
	return nil
}

func (r *reading) batsimTrace() error {
	options, err := r.options.forBatsim()
	if err != nil {
		return err
	}
	if r.batsim, r.Skipped, err = batsim.Read(r.file, options, &r.notes); err != nil {
		return err
	}
	hosts := r.batsim.Hosts()
	if r.Workload, err = r.batsim.On(hosts); err == nil {
		r.Workload.Hosts = hosts
	}
	return err
}

func (r *reading) machines() (err error) {
	r.Hosts, err = alea.Read(r.file, &r.notes)
	return err
}

func (r *reading) etc() (err error) {
	r.Workload, err = etc.Read(r.file, r.options.Hosts, &r.notes)
	return err
}

func (r *reading) csv() error {
	list, err := table.Read(r.file, r.options.files(&r.notes), &r.notes)
	r.Format, r.Hosts, r.Workload = list.Format, list.Hosts, list.Workload
	if list.VMs != nil {
		r.Workload = ofVMs(list.VMs)
	}
	return err
}

func (r *reading) planetLab() error {
	traces, notes, err := planetlab.Read(r.file)
	if err == nil {
		r.Workload, r.Notes = ofVMs(planetlab.VMs(traces, r.options.RetireIdle)), notes
	}
	return err
}
