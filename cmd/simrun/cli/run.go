package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/units"
)

// scenarioFlags adds the flags that override a scenario, and returns a function
// that gives the scenario once they are parsed.
func (a *app) scenarioFlags(command *cobra.Command) func(args []string) experiment.Scenario {
	var s experiment.Scenario
	flags := command.Flags()
	flags.StringVar(&s.Platform, "platform", "", "a name, a file, or name:key=value,… (default the workload's own hosts, or else metacentrum)")
	flags.StringVar(&s.Workload, "workload", "", "a name, a file, or name:key=value,…")
	flags.StringVar(&s.Broker, "broker", "", "a name, or name:key=value,… (default round-robin)")
	flags.StringVar(&s.Network, "network", "", "fair, ideal or exclusive (default fair)")
	flags.StringVar(&s.Until, "until", "", "stop at this `time`, as in 30d; what is left is unfinished")
	flags.StringVar(&s.Warmup, "warmup", "", "keep jobs submitted before this `time` out of means and percentiles")
	seed := flags.Int64("seed", 1, "the seed of all randomness")
	flags.StringArrayVar(&s.Set, "set", nil, "set any `path=value` of the scenario, as in platform.bandwidth=1Gbps")
	_ = command.RegisterFlagCompletionFunc("broker", func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
		if catalog, err := scenario.NewCatalog(a.own); err == nil {
			for _, entry := range catalog.Brokers {
				names = append(names, entry.Name+"\t"+entry.Doc)
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}) // fails only for an unknown flag
	return func(args []string) experiment.Scenario {
		if len(args) > 0 {
			s.File = args[0]
		}
		if flags.Changed("seed") {
			s.Seed = seed
		}
		return s
	}
}

func (a *app) runCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run [SCENARIO]",
		Short: "Simulate once, and print a summary",
		Long: "Simulate once, and print a summary. Flags override the scenario file, or stand in for it.\n" +
			"The folder of a result stands for the scenario that made it.",
		Example: "  simrun run --workload wien2k:n=100 --broker heft --out out\n  simrun run scenario.yaml --set platform.bandwidth=1Gbps --json",
		Args:    cobra.MaximumNArgs(1),
	}
	given, options := a.scenarioFlags(command), experiment.Options{}
	a.programs.addFlags(command)
	command.Flags().StringVar(&options.Out, "out", "", "write the tables to this `folder`")
	command.Flags().BoolVar(&options.Overwrite, "overwrite", false, "replace a result that is in the --out folder")
	command.Flags().BoolVar(&options.Decisions, "decisions", false, "add the table of the broker's decisions and notes to --out")
	runID := command.Flags().Int64("run", 0, "make the run with this run_id of the scenario's sweep")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if options.Decisions && options.Out == "" {
			return usageErrorf("--decisions adds a table, and so needs --out DIR")
		}
		if command.Flags().Changed("run") {
			options.RunID = runID
		}
		options.Definitions = a.definitions()
		bar := newProgress(a.stderr, "task")
		options.Progress = func(ended, total int) { bar.update(int64(ended), int64(total)) }
		options.Warn = func(warning string) { bar.clear(); a.warn(warning) }
		result, err := untilInterrupted(command.Context(), func() (experiment.Result, error) {
			defer bar.clear()
			return experiment.Run(command.Context(), given(args), options)
		})
		if err != nil {
			return err
		} else if a.json {
			return a.printRun(&result.Run)
		}
		return a.printSummary(result, options.Out)
	}
	return command
}

// untilInterrupted gives work a moment to tidy up after an interruption, but does
// not wait for what ignores the context, such as a loop in a user's broker.
func untilInterrupted[T any](ctx context.Context, work func() (T, error)) (none T, _ error) {
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	var patience <-chan time.Time
	for interrupted := ctx.Done(); ; interrupted, patience = nil, time.After(time.Second) {
		select {
		case err := <-done:
			return result, err
		case <-patience:
			return none, context.Cause(ctx)
		case <-interrupted:
		}
	}
}

func (a *app) printSummary(r experiment.Result, out string) error {
	s := newSheet(a.stdout)
	s.rowf("broker", "%s, seed %d", r.Broker, r.Seed)
	s.rowf("platform", "%s with %s; %s used", text.Count(r.Hosts, "host"), text.Count(r.Cores, "core"), text.Count(r.HostsUsed, ""))
	if compare.IsStream(&r.Metrics) {
		addJobFigures(s, &r.Metrics)
	}
	if r.Tasks > 0 {
		s.rowf("tasks", "%s of %s done", text.Count(r.TasksDone, ""), text.Count(r.Tasks, ""))
	}
	makespan := units.Seconds(r.Makespan).String()
	if r.PlannedMakespan != nil {
		makespan += fmt.Sprint("; planned ", units.Seconds(*r.PlannedMakespan))
	}
	if r.RecordedMakespan != nil {
		makespan += fmt.Sprint("; recorded ", units.Seconds(*r.RecordedMakespan))
	}
	if r.LowerBound != nil {
		makespan += fmt.Sprint("; lower bound ", units.Seconds(*r.LowerBound))
	}
	s.row("makespan", makespan)
	if r.MeanWait != nil {
		s.rowf("utilization", "%.3g%%", 100**cmp.Or(r.Utilization, new(float64)))
		s.rowf("wait", "mean %v; longest %v", units.Seconds(*r.MeanWait), units.Seconds(*r.MaxWait))
		if r.RecordedMeanWait != nil {
			s.rowf("recorded wait", "mean %v", units.Seconds(*r.RecordedMeanWait))
		}
	}
	if r.DeadlinesMissed != nil {
		s.rowf("deadlines", "%s missed", text.Count(*r.DeadlinesMissed, ""))
	}
	switch {
	case r.TransferTime > 0:
		s.rowf("data moved", "%v, in %v of transfers", units.Bytes(r.BytesMoved), units.Seconds(r.TransferTime))
	case r.BytesMoved > 0:
		s.rowf("data moved", "%v, in no time; set platform.bandwidth to make it count", units.Bytes(r.BytesMoved))
	}
	if r.HitRatio != nil {
		s.rowf("files", "%.3g%% of reads were hits; %s lost", 100**r.HitRatio, text.Count(*r.FilesLost, ""))
	}
	if r.Energy != nil {
		data := ""
		if *r.EnergyData > 0 {
			data = fmt.Sprint(units.Joules(*r.EnergyData), " data access, ")
		}
		s.rowf("energy", "%v: %v computing, %s%v idle", units.Joules(*r.Energy), units.Joules(*r.EnergyCompute), data, units.Joules(*r.EnergyIdle))
	}
	if r.EnergyCost != nil {
		s.rowf("energy cost", "%.6g", *r.EnergyCost)
	}
	if r.Carbon != nil {
		s.rowf("carbon", "%.4g g of CO2", *r.Carbon)
	}
	if r.StoreUtilization != nil {
		s.rowf("stores", "%.3g%% busy", 100**r.StoreUtilization)
	}
	if r.VMs != nil {
		s.rowf("VMs", "%s; %s rejected; %s", text.Count(*r.VMs, ""), text.Count(*r.VMsRejected, ""), text.Count(*r.Migrations, "migration"))
	}
	if r.SLATAH != nil && r.DemandServed != nil {
		s.rowf("demand", "%.4g%% served; SLATAH %.3g%%; PDM %.3g%%", 100**r.DemandServed, 100**r.SLATAH, 100**r.PDM)
	}
	if r.Shutdowns != nil {
		s.row("shutdowns", text.Count(*r.Shutdowns, ""))
	}
	if r.RentalCost != nil {
		s.rowf("rent", "%.6g", *r.RentalCost)
	}
	if r.AttemptsFailed > 0 {
		s.rowf("cut short", "%s", text.Count(r.AttemptsFailed, "attempt"))
	}
	if preempted := null.OrZero(r.Preemptions); preempted > 0 {
		s.rowf("preempted", "%s", text.Count(preempted, "attempt"))
	}
	if r.BudgetsExceeded != nil {
		s.rowf("budgets", "%s exceeded", text.Count(*r.BudgetsExceeded, ""))
	}
	if r.Cost != nil {
		s.rowf("cost", "%.6g", *r.Cost)
	}
	if r.JobsSold != nil {
		s.rowf("sold", "%s", text.Count(*r.JobsSold, "job"))
	}
	if compare.HasAccounts(&r.Metrics) {
		s.rowf("sites", "%.6g profit: %.6g revenue, %.6g for energy and rent", *r.Profit, *r.Revenue, *r.Expenses)
	}
	a.addOwnFigures(s, &r.Run)
	s.rowf("simulated", "%s in %v, of which the broker took %v", text.Count(r.Events, "event"), units.Seconds(r.WallSeconds), units.Seconds(r.PlanSeconds))
	if out != "" {
		s.row("tables", out)
	}
	return s.flush()
}
