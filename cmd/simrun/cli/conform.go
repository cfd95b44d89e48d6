package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/brokertest"
	"github.com/gridloom/gridloom/internal/base/text"
)

func (a *app) conformCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "conform --broker NAME",
		Short: "Test a broker on small, awkward scenarios",
		Long: "Check on drawn scenarios that a broker's decisions are legal, that every task ends, and that a run repeats itself.\n" +
			"A scenario that fails is shrunk, and printed as a file for run.",
		Example: "  simrun conform --program 'python3 mine.py' --broker mine",
		Args:    cobra.NoArgs,
	}
	var c brokertest.Config
	flags := command.Flags()
	spec := flags.String("broker", "", "a name, or name:key=value,…")
	flags.IntVar(&c.Scenarios, "scenarios", 400, "how many to draw")
	flags.Int64Var(&c.Seed, "seed", 0, "draws other scenarios")
	timeout := flags.String("timeout", "", "fail a run that takes longer than this `time` (default 10s)")
	a.programs.addFlags(command)
	command.RunE = func(*cobra.Command, []string) (err error) {
		if *spec == "" || c.Scenarios < 1 {
			return usageErrorf("the test needs --broker NAME, and --scenarios must be at least 1")
		} else if c.Timeout, err = parseTimeout("--timeout", *timeout); err != nil {
			return err
		}
		entry, err := a.catalog.BrokerOf("--broker", *spec)
		if err != nil {
			return err
		}
		_, c.Params, _ = strings.Cut(*spec, ":")
		c.Others = slices.DeleteFunc(a.definitions(), func(d brokers.Definition) bool { return d.Name() == entry.Name })
		failure, err := untilInterrupted(command.Context(), func() (brokertest.Failure, error) { return c.Search(command.Context(), entry.Definition) })
		if err != nil {
			return err
		}
		return a.printConformance(*spec, c.Scenarios, failure)
	}
	return command
}

func (a *app) printConformance(spec string, scenarios int, failure brokertest.Failure) (err error) {
	answer := conformAnswer{Passed: failure.Cause == nil, Scenario: failure.Scenario}
	if !answer.Passed {
		answer.Error = failure.Cause.Error()
	}
	switch {
	case a.json:
		err = a.printJSON(answer)
	case answer.Passed:
		_, err = fmt.Fprintf(a.stdout, "%s passed %s\n", text.Printable(spec), text.Count(scenarios, "scenario"))
	default:
		fmt.Fprintf(a.stderr, "%s\nSave the scenario as fail.yaml, and see it with: %s\n", printableError(failure.Cause),
			text.ShellWords(slices.Concat(ownCommand(), []string{"run", "fail.yaml"}, a.programs.words())...))
		_, err = fmt.Fprint(a.stdout, failure.Scenario)
	}
	if err == nil && !answer.Passed {
		return exitStatus(1)
	}
	return err
}
