package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/cmd/simrun/internal/scaffold"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/keys/definition"
)

func (a *app) newCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "new broker|generator NAME",
		Short: "Start a module with a broker or a workload generator of your own",
		Long: `Write the folder NAME: a Go module with a working broker or generator, its test, and a sweep.
A broker is of one of these kinds:

  online     decides whenever something has changed
  planner    plans all tasks that arrive together, as HEFT does
  placement  gives each VM a host`,
		Example: "  simrun new broker mine && cd mine && go run . sweep sweep.yaml --out results",
		Args:    cobra.ExactArgs(2),
	}
	var project scaffold.Project
	command.Flags().StringVar(&project.Kind, "kind", scaffold.Kinds()[0], "the kind of broker: `"+strings.Join(scaffold.Kinds(), "|")+"`")
	command.Flags().StringVar(&project.Source, "source", "", "build on the Gridloom in this `folder` (default: this program's own source)")
	command.RunE = func(_ *cobra.Command, args []string) error {
		dir, name := args[1], filepath.Base(args[1])
		kind := definition.Broker
		switch {
		case args[0] == scaffold.Generator && command.Flags().Changed("kind"):
			return usageErrorf("--kind is for a broker, not a generator")
		case args[0] == scaffold.Generator:
			kind, project.Kind = definition.Workload, scaffold.Generator
		case args[0] != "broker":
			return usageErrorf("there is no new %q; try: new generator NAME, or new broker NAME --kind %s", args[0], strings.Join(scaffold.Kinds(), "|"))
		case project.Kind == scaffold.Generator:
			return usageErrorf("a generator is no kind of broker; try: new generator NAME")
		}
		if err := definition.CheckName(kind, name); err != nil {
			return usageErrorf("%w", err)
		} else if slices.Contains(definition.Names(a.catalog.Of(kind)), name) {
			return usageErrorf("there is a %s %s already; choose another name", kind, name)
		}
		project.Name = name
		if err := project.Write(dir); err != nil {
			return err
		} else if a.json {
			return a.printJSON(newAnswer{name, dir})
		}
		_, err := fmt.Fprintf(a.stdout, `Your %s is in %s. Next:

  cd %s
  go test
  go run . sweep sweep.yaml --out results
  go run . compare results %s
`, args[0], text.Printable(filepath.Join(dir, "main.go")), text.Printable(text.ShellWords(dir)), project.Comparison())
		return err
	}
	return command
}
