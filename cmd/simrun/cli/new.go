package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/cmd/simrun/internal/scaffold"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/keys/definition"
)

func (a *app) newCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "new broker NAME",
		Short: "Start a module with a broker of your own",
		Long: `Write the folder NAME: a Go module with a working broker, its test, and a sweep against baselines.

  online     decides whenever something has changed
  planner    plans all tasks that arrive together, as HEFT does
  placement  gives each VM a host`,
		Example: "  simrun new broker mine && cd mine && go run . sweep sweep.yaml --out results",
		Args:    cobra.ExactArgs(2),
	}
	var broker scaffold.Broker
	command.Flags().StringVar(&broker.Kind, "kind", scaffold.Kinds()[0], "the kind of broker: `"+strings.Join(scaffold.Kinds(), "|")+"`")
	command.Flags().StringVar(&broker.Source, "source", "", "build on the Gridloom in this `folder` (default: this program's own source)")
	command.RunE = func(_ *cobra.Command, args []string) error {
		dir, name := args[1], filepath.Base(args[1])
		if args[0] != "broker" {
			return usageErrorf("there is no new %q; try: new broker NAME --kind %s", args[0], strings.Join(scaffold.Kinds(), "|"))
		} else if err := definition.CheckName(definition.Broker, name); err != nil {
			return usageErrorf("%w", err)
		}
		for _, entry := range a.catalog.Brokers {
			if entry.Name == name {
				return usageErrorf("there is a broker %s already; choose another name", name)
			}
		}
		broker.Name = name
		if err := broker.Write(dir); err != nil {
			return err
		} else if a.json {
			return a.printJSON(newAnswer{name, dir})
		}
		_, err := fmt.Fprintf(a.stdout, `Your broker is in %s. Next:

  cd %s
  go test
  go run . sweep sweep.yaml --out results
  go run . compare results %s
`, text.Printable(filepath.Join(dir, "main.go")), text.Printable(text.ShellWords(dir)), broker.Comparison())
		return err
	}
	return command
}
