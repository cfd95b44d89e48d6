package workloads

import (
	"io"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads/internal/export"
)

// Write writes a workload in the format "wfformat" (version 1.5), "dot" or "yaml",
// and returns a warning for each thing that the format cannot hold. Only yaml, a
// scenario's own keys, holds all of the jobs. Seconds and flop convert at the
// [DefaultReferenceSpeed]. A workload with VMs is refused.
//
// WfFormat and DOT hold one graph, in which job1., job2. and so on come before the names of tasks if any clash. A
// task with a time for each host gets their mean. Both lose submit times, walltimes, deadlines, budgets, users,
// kinds, hosts, sites, reservations, needs and transfers.
//
//   - WfFormat keeps cores and memory, on one host, and staged files without their homes. It rounds sizes to whole
//     bytes if their mean is 1 MB or more. Names are kept as they are, although its schema allows few characters in
//     an id.
//   - DOT loses cores, memory and staged files, and readers no longer share a datum.
//
// Only yaml takes distinct tasks, or a workload that is only messages between named hosts. No format takes a
// divisible task, or a platform that the workload implies.
func Write(out io.Writer, w *entities.Workload, format string) (warnings []string, err error) {
	if w.VMs != nil {
		return nil, input.Position{}.Errorf("the workload has VMs, and only tasks and transfers can be written")
	}
	switch format {
	case "wfformat":
		warnings, err = export.WfFormat(out, w, DefaultReferenceSpeed)
	case "dot":
		warnings, err = export.DOT(out, w, DefaultReferenceSpeed)
	case "yaml":
		err = export.YAML(out, w)
	default:
		err = input.Position{}.Locate(input.Unknown("format", format, []string{"wfformat", "dot", "yaml"}))
	}
	if err == nil && w.Hosts != nil {
		warnings = append(warnings, "the platform that the workload implies is not written; give one when you run the file")
	}
	return warnings, err
}
