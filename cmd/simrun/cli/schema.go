package cli

import (
	"encoding/json"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/internal/scenario"
)

func (a *app) schemaCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of scenarios, with which an editor completes and checks them",
		Long: "Print the JSON Schema of scenarios, with the parameters of every broker that this program has.\n" +
			"A scenario names it in its first line: # yaml-language-server: $schema=scenario.schema.json",
		Example: "  simrun schema > scenario.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			text, err := json.Marshal(scenario.NewResolver(a.catalog, nil).JSONSchema())
			if err != nil {
				return err
			}
			return jsontext.NewEncoder(a.stdout, jsontext.WithIndent(" ")).WriteValue(text)
		},
	}
	a.programs.addFlags(command)
	return command
}
