package promises

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Flags lists a command and those below it, with their fixed arguments, and their flags with types and defaults.
func Flags(command *cobra.Command) []string {
	path := command.CommandPath()
	lines := []string{path}
	for _, arg := range command.ValidArgs {
		lines = append(lines, path+" "+arg)
	}
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		lines = append(lines, fmt.Sprintf("%s --%s %s = %q", path, flag.Name, flag.Value.Type(), flag.DefValue))
		if flag.Shorthand != "" {
			lines = append(lines, fmt.Sprintf("%s -%s is --%s", path, flag.Shorthand, flag.Name))
		}
	})
	for _, below := range command.Commands() {
		if !below.Hidden {
			lines = append(lines, Flags(below)...)
		}
	}
	return lines
}
