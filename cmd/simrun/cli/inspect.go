package cli

import (
	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/internal/analysis/inventory"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/units"
)

func (a *app) inspectCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "inspect FILE",
		Short:   "Tell what a workload, platform or scenario holds, and what was mended in it",
		Example: "  simrun inspect montage.json\n  simrun inspect wien2k:n=400",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			contents, err := scenario.NewResolver(a.catalog, a.warn).Inspect(args[0])
			if err != nil {
				return err
			}
			summary, err := inventory.Of(contents)
			if err != nil {
				return err
			} else if a.json {
				return a.printJSON(summary)
			}
			return a.printContents(summary)
		},
	}
}

func (a *app) printContents(summary inventory.Summary) error {
	s := newSheet(a.stdout)
	s.row("format", summary.Format)
	if p := summary.PlatformSummary; p != nil {
		s.rowf("hosts", "%s, at %s", text.Count(p.Hosts, ""), text.Count(p.Sites, "site"))
		s.rowf("cores", "%s, of %v in all", text.Count(p.Cores, ""), units.Speed(p.Speed))
		if p.GPUs > 0 {
			s.row("gpus", text.Count(p.GPUs, ""))
		}
	}
	if v := summary.VMSummary; v != nil {
		s.rowf("vms", "%s, with %s and %v", text.Count(v.VMs, ""), text.Count(v.VMCores, "core"), units.Bytes(v.VMMemory))
		if v.MeanSample != nil {
			s.rowf("demand", "%s, of %.1f%% on average", text.Count(v.Samples, "sample"), 100**v.MeanSample)
		}
	}
	if w := summary.TaskSummary; w != nil {
		s.rowf("tasks", "%s, in %s", text.Count(w.Tasks, ""), text.Count(w.Jobs, "job"))
		s.rowf("edges", "%s, carrying %v", text.Count(w.Edges, ""), units.Bytes(w.EdgeBytes))
		s.rowf("run time", "%v at 1 Gflop/s; %v on the critical path", units.Seconds(w.Runtime), units.Seconds(w.CriticalPath))
		if w.GPUSeconds > 0 {
			s.row("gpu time", units.Seconds(w.GPUSeconds).String())
		}
		if w.MostCores > 1 {
			s.rowf("core time", "%v; the widest task takes %s", units.Seconds(w.CoreSeconds), text.Count(w.MostCores, "core"))
		}
		if w.Reads > 0 {
			s.rowf("reads", "%s, of shared files", text.Count(w.Reads, ""))
		}
	}
	if summary.Files > 0 {
		s.rowf("files", "%s, of %v in all", text.Count(summary.Files, ""), units.Bytes(summary.FileBytes))
	}
	if summary.Transfers > 0 {
		s.rowf("transfers", "%s, carrying %v", text.Count(summary.Transfers, ""), units.Bytes(summary.TransferBytes))
	}
	if summary.Skipped > 0 {
		unit := "line"
		if summary.Format == "batsim" {
			unit = "job"
		}
		s.row("skipped", text.Count(summary.Skipped, unit))
	}
	for _, note := range summary.Notes {
		s.row("note", note)
	}
	return s.flush()
}
