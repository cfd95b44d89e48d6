package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/internal/base/version"
	"github.com/gridloom/gridloom/traces"
)

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version of the program and of its results",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if a.json {
				return a.printJSON(versionAnswer{version.String(), traces.FormatVersion, runtime.Version()})
			}
			_, err := fmt.Fprintf(a.stdout, "simrun %s (result format %d, %s)\n", version.String(), traces.FormatVersion, runtime.Version())
			return err
		},
	}
}
