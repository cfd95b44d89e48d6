package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/verify"
	"github.com/gridloom/gridloom/traces"
)

func (a *app) verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "verify DIR",
		Short: "Check a result against its scenario",
		Long: "Check the result of a run or a sweep against its scenario, by code that shares no logic with the simulator.\n" +
			"The exit status is 0 if all holds, 1 if a rule is broken or runs are missing, and 2 if the result cannot be read.",
		Example: "  simrun verify out",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			report, err := untilInterrupted(command.Context(), func() (*verify.Report, error) {
				return verify.Folder(command.Context(), args[0], a.own...)
			})
			if err != nil {
				return err
			}
			if a.json {
				err = a.printJSON(report)
			} else {
				a.printViolations(report)
				err = a.printAudit(report, args[0])
			}
			if err == nil && !report.OK {
				return exitStatus(1)
			}
			return err
		},
	}
}

// printChanges tells of a result that was made under older rules.
func printChanges(s sheet, r *verify.Report, dir string) error {
	result, err := traces.Open(dir)
	if err != nil {
		return err
	}
	m := &result.Manifest
	s.row("model", m.ModelWarning())
	for _, check := range r.NotChecked {
		s.row("not checked", check)
	}
	again := []string{"run", dir}
	if m.Command != nil {
		again[0] = "sweep"
	}
	if m.Command != nil && m.Trace {
		again = append(again, "--trace")
	}
	s.row("to rerun it", text.ShellWords(slices.Concat(ownCommand(), again, []string{"--out", "NEW"})...))
	return nil
}

func (a *app) printViolations(r *verify.Report) {
	for _, violation := range r.Violations {
		if violation.RunID != nil {
			fmt.Fprintf(a.stdout, "run %d: ", *violation.RunID)
		}
		fmt.Fprintln(a.stdout, text.Printable(violation.String()))
	}
	if !r.OK {
		fmt.Fprintln(a.stdout)
	}
}

// rowsOf leaves out the tables that most results have nothing in.
func rowsOf(r *verify.Report) string {
	rows := fmt.Sprintf("%s, %s, %s", text.Count(r.TaskRows, "task"), text.Count(r.TransferRows, "transfer"), text.Count(r.PowerRows, "power span"))
	for _, table := range []struct {
		rows int64
		noun string
	}{{r.PStateRows, "P-state span"}, {r.OutageRows, "outage"}, {r.StoreRows, "store"}} {
		if table.rows > 0 {
			rows += ", " + text.Count(table.rows, table.noun)
		}
	}
	return rows + " and " + text.Count(r.HostRows, "host")
}

func (a *app) printAudit(r *verify.Report, dir string) error {
	s := newSheet(a.stdout)
	s.rowf("runs", "%s of %s checked", text.Count(r.RunsChecked, ""), text.Count(r.Runs, ""))
	if r.RunsFailed > 0 {
		s.rowf("failed", "%s ended in an error, and left nothing to check", text.Count(r.RunsFailed, "run"))
	}
	if r.RunsMissing > 0 {
		s.rowf("incomplete", "%s missing; run the sweep again to resume it", text.Count(r.RunsMissing, "run"))
	}
	switch {
	case r.RunsChecked == 0:
	case r.SchedulesAudited:
		s.row("rows", rowsOf(r))
		s.row("checked", "accounting, precedence, data arrival, cores, memory, resources, durations, links, stores, failures, reservations, VMs, energy, cost and the runs table")
	default:
		s.row("checked", "only that the figures of the runs table are possible")
		s.row("not checked", "the schedules were not audited: there are no detail tables; sweep with --trace to keep them")
	}
	if r.TransfersNotReplayed > 0 {
		s.rowf("not replayed", "%s, to save time; held to link capacity and equal shares, not to exact max-min rates", text.Count(r.TransfersNotReplayed, "transfer"))
	}
	if r.Model < traces.Model {
		if err := printChanges(s, r, dir); err != nil {
			return err
		}
	}
	var total int64
	for _, n := range r.Counts {
		total += n
	}
	switch shown := int64(len(r.Violations)); {
	case r.OK && r.RunsChecked == 0:
		s.row("result", "nothing to check")
	case r.OK && len(r.NotChecked) > 0:
		s.row("result", "no violations in what was checked")
	case r.OK:
		s.row("result", "no violations")
	case shown < total:
		s.rowf("result", "%s, of which %d are shown", text.Count(total, "violation"), shown)
	default:
		s.row("result", text.Count(total, "violation"))
	}
	return s.flush()
}
