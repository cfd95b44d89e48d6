package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// A commandGroup is a heading of the help, and the names of its commands.
type commandGroup struct {
	title string
	names []string
}

func commandGroups() []commandGroup {
	return []commandGroup{
		{"Simulate", []string{"serve", "run", "sweep", "tune", "calibrate", "reproduce"}},
		{"Read results", []string{"compare", "explain", "plot", "report", "export", "verify"}},
		{"Look at inputs", []string{"list", "inspect", "gen", "schema"}},
		{"Write your own", []string{"new", "conform"}},
	}
}

// printHelp takes the place of cobra's help, which wraps nothing.
func printHelp(command *cobra.Command, _ []string) {
	var help strings.Builder
	section := func(title, lines string) {
		if lines != "" {
			fmt.Fprintf(&help, "\n%s:\n%s\n", title, strings.TrimRight(lines, "\n"))
		}
	}
	help.WriteString(reflow(cmp.Or(command.Long, command.Short)))
	if command.HasAvailableSubCommands() {
		section("Usage", "  "+command.CommandPath()+" COMMAND")
	} else {
		section("Usage", hang("", 2, command.UseLine()))
	}
	section("Examples", command.Example)
	others := slices.Clone(command.Commands())
	heading := "Commands"
	for _, group := range commandGroups() {
		var members []*cobra.Command
		for _, name := range group.names {
			if i := slices.IndexFunc(others, func(c *cobra.Command) bool { return c.Name() == name }); i >= 0 {
				members, others, heading = append(members, others[i]), slices.Delete(others, i, i+1), "Other commands"
			}
		}
		section(group.title, commandLines(members))
	}
	section(heading, commandLines(others))
	section("Flags", command.LocalFlags().FlagUsagesWrapped(columns))
	section("Global Flags", command.InheritedFlags().FlagUsagesWrapped(columns))
	if command.HasAvailableSubCommands() {
		fmt.Fprintf(&help, "\nRun '%s COMMAND --help' for the flags of a command.\n", command.CommandPath())
	}
	fmt.Fprint(command.OutOrStdout(), help.String())
}

func commandLines(commands []*cobra.Command) string {
	var lines strings.Builder
	for _, command := range commands {
		if !command.Hidden {
			lines.WriteString(hang("  "+command.Name(), 2+command.NamePadding()+2, command.Short))
		}
	}
	return lines.String()
}
