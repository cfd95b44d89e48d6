package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/studies"
)

type listed struct {
	list        string      // that it is in
	Name        string      `json:"name"`
	Kind        string      `json:"kind"`
	Description string      `json:"description"`
	Parameters  []parameter `json:"parameters"`
}

type parameter struct {
	Name        string   `json:"name"`
	Type        string   `json:"type"`
	Default     string   `json:"default,omitempty"`
	Choices     []string `json:"choices,omitempty"`
	Description string   `json:"description,omitempty"`
}

func (a *app) listCommand() *cobra.Command {
	kinds := []string{"brokers", "bidders", "workloads", "platforms", "power-models", "governors", "replication-rules", "metrics", "studies"}
	command := &cobra.Command{
		Use:       "list [" + strings.Join(kinds, "|") + "]",
		Short:     "List what can be asked for by name, with parameters and defaults",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: kinds,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 1 && !slices.Contains(kinds, args[0]) {
				return input.Position{}.Locate(input.Unknown("list", args[0], kinds))
			}
			all := slices.DeleteFunc(a.everythingNamed(), func(l listed) bool { return len(args) == 1 && args[0] != l.list })
			if a.json {
				return a.printJSON(all)
			}
			return a.printList(all)
		},
	}
	a.programs.addFlags(command)
	return command
}

func (a *app) everythingNamed() (all []listed) {
	for _, entry := range a.catalog.All() {
		all = append(all, describe(entry))
	}
	for _, study := range studies.All() {
		all = append(all, listed{list: "studies", Name: study.Name, Kind: "study", Description: study.Summary, Parameters: []parameter{}})
	}
	return all
}

func describe(entry scenario.Entry) listed {
	kind := string(entry.Kind)
	l := listed{list: strings.ReplaceAll(kind, " ", "-") + "s", Name: entry.Name, Kind: kind, Description: entry.Doc, Parameters: []parameter{}}
	for _, f := range entry.Params().Fields {
		l.Parameters = append(l.Parameters, parameter{f.Key, f.Type.Name, f.Default, f.Choices, f.Doc})
	}
	return l
}

func (a *app) printList(all []listed) error {
	s := newSheet(a.stdout)
	for i, l := range all {
		if i == 0 || l.Kind != all[i-1].Kind {
			if i > 0 {
				s.row()
			}
			s.row(l.list)
		}
		s.row("  "+l.Name, l.Description)
		for _, p := range l.Parameters {
			value := p.Default
			if p.Choices != nil {
				value = strings.Join(p.Choices, "|")
				if p.Default != "" {
					p.Description = strings.TrimSpace(p.Description + " (default " + p.Default + ")")
				}
			} else if value == "" {
				value = "<" + p.Type + ">"
			}
			s.row("      "+p.Name+"="+value, "  "+p.Description)
		}
	}
	return s.flush()
}
