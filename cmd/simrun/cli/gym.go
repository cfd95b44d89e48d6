package cli

import (
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/internal/gym"
	"github.com/gridloom/gridloom/internal/scenario"
)

func (a *app) gymCommand() *cobra.Command {
	command := &cobra.Command{
		Use:    "gym ENVIRONMENT [SCENARIO]",
		Short:  "Step environments for the Python package, over standard input and output",
		Args:   cobra.RangeArgs(1, 2),
		Hidden: true,
	}
	given, config := a.scenarioFlags(command), gym.Config{}
	command.Flags().IntVar(&config.Envs, "envs", 1, "how many environments take each step")
	command.Flags().IntVar(&config.Jobs, "jobs", 0, "in an episode (default 256 of a log)")
	command.Flags().StringVar(&config.Split, "split", "train", "train or test")
	command.Flags().Float64Var(&config.TestShare, "test-share", 0.2, "the last part of a log, which is kept for tests")
	command.RunE = func(_ *cobra.Command, args []string) error {
		runtime.GOMAXPROCS(1) // further threads would spin while the learner thinks
		config.Environment, config.Source = args[0], scenario.Source(given(args[1:]))
		_, err := untilInterrupted(command.Context(), func() (struct{}, error) {
			return struct{}{}, gym.Serve(command.Context(), a.catalog, config, os.Stdin, a.stdout)
		})
		return err
	}
	return command
}
