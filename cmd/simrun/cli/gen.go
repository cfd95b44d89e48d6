package cli

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/workloads"
)

type genOptions struct {
	source      scenario.Source
	out, format string
	overwrite   bool
}

func (a *app) genCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "gen WORKLOAD",
		Short: "Write a workload as WfFormat, DOT or YAML",
		Long: "Write a workload, generated or from a file, just as a run with the same flags would get it.\n" +
			"Only yaml holds everything; what another format cannot hold is warned of.",
		Example: "  simrun gen wien2k:n=20 --out wien2k.json\n  simrun gen random-dag:tasks=50,ccr=5 --platform metacentrum:bandwidth=1Gbps --format dot",
		Args:    cobra.MaximumNArgs(1),
	}
	var o genOptions
	flags := command.Flags()
	flags.StringVar(&o.source.Workload, "workload", "", "in place of WORKLOAD: a name, a file, or name:key=value,…")
	flags.StringVar(&o.source.Platform, "platform", "", "whose hosts get the times, and on whose network the ccr holds (default metacentrum)")
	o.source.Seed = flags.Int64("seed", 1, "the seed of all randomness")
	flags.StringArrayVar(&o.source.Set, "set", nil, "set any `path=value` of the scenario, as in repeat=3")
	flags.StringVar(&o.format, "format", "", "wfformat, dot or yaml (default by the ending of --out, or else wfformat)")
	flags.StringVar(&o.out, "out", "", "write to this `file`, not to standard output")
	flags.BoolVar(&o.overwrite, "overwrite", false, "replace the --out file")
	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		if (len(args) == 1) == (o.source.Workload != "") {
			return usageErrorf("give one workload, as in simrun gen random-dag:tasks=50; simrun list workloads has the names")
		} else if len(args) == 1 {
			o.source.Workload = args[0]
		}
		if o.format, err = o.chosenFormat(); err != nil {
			return err
		} else if a.json && o.out == "" && o.format != "wfformat" {
			return usageErrorf("--json and --format %s contradict each other, unless there is an --out file", o.format)
		}
		return a.gen(command.Context(), o)
	}
	return command
}

func (o genOptions) chosenFormat() (string, error) {
	if o.format != "" || o.out == "" {
		return cmp.Or(o.format, "wfformat"), nil
	}
	switch strings.ToLower(filepath.Ext(o.out)) {
	case ".json":
		return "wfformat", nil
	case ".dot", ".gv":
		return "dot", nil
	case ".yaml", ".yml":
		return "yaml", nil
	default:
		return "", usageErrorf("%s does not end in .json, .dot or .yaml; give --format wfformat, dot or yaml", o.out)
	}
}

func (a *app) gen(ctx context.Context, o genOptions) error {
	file := outFile{o.out, o.overwrite}
	write := func(out io.Writer) error {
		warnings, err := untilInterrupted(ctx, func() ([]string, error) {
			resolver := scenario.NewResolver(a.catalog, a.warn)
			document, err := resolver.Load(o.source)
			if err != nil {
				return nil, err
			}
			setup, err := resolver.Resolve(document)
			if err != nil {
				return nil, err
			}
			if o.out != "" {
				if err := spareInputs(file, resolver, document); err != nil {
					return nil, err
				}
			}
			return workloads.Write(out, setup.Workload, o.format)
		})
		for _, warning := range warnings {
			a.warn(warning)
		}
		return err
	}
	if o.out == "" {
		return write(a.data())
	}
	if err := file.write(write); err != nil || !a.json {
		return err
	}
	return a.printJSON(genAnswer{o.out, o.format})
}

func spareInputs(file outFile, resolver *scenario.Resolver, document scenario.Document) error {
	manifest, err := resolver.Manifest(document, ".")
	if err != nil {
		return err
	}
	var paths []string
	for _, in := range manifest.Inputs {
		paths = append(paths, in.Path)
	}
	return file.spare(paths)
}
