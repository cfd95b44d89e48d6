package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/studies"
)

type listed struct {
	list        string      // that it is in
	own         bool        // the user's
	Name        string      `json:"name"`
	Kind        string      `json:"kind"`
	Family      string      `json:"family,omitempty"`
	Description string      `json:"description"`
	Details     string      `json:"details,omitempty"`
	Refuses     string      `json:"refuses,omitempty"`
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
		Use:   "list [KIND] [NAME]",
		Short: "List the brokers and all else that has a name, or describe one",
		Long: "List all that can be asked for by name, one to a line. With NAME, print its details and its parameters.\n\n" +
			"KIND is one of " + strings.Join(kinds, ", ") + ".",
		Example:   "  simrun list brokers\n  simrun list heft\n  simrun list governors conservative",
		Args:      cobra.MaximumNArgs(2),
		ValidArgs: kinds,
		RunE: func(_ *cobra.Command, args []string) error {
			entries, named, err := selectListed(a.everythingNamed(), kinds, args)
			switch {
			case err != nil:
				return input.Position{}.Locate(err)
			case a.json:
				return a.printJSON(entries)
			case named:
				_, err = io.WriteString(a.stdout, detailsOf(entries))
			case slices.Equal(args, []string{"metrics"}):
				_, err = io.WriteString(a.stdout, overviewOfMetrics(entries))
			default:
				_, err = io.WriteString(a.stdout, overviewOf(entries))
			}
			return err
		},
	}
	a.programs.addFlags(command)
	return command
}

// selectListed returns the entries that the arguments ask for, and whether they ask by name.
func selectListed(entries []listed, kinds, args []string) (_ []listed, named bool, _ error) {
	what, known := "name", kinds
	if len(args) > 0 && slices.Contains(kinds, args[0]) {
		kind := args[0]
		entries = slices.DeleteFunc(entries, func(l listed) bool { return l.list != kind })
		if known, args = nil, args[1:]; len(entries) > 0 {
			what = entries[0].Kind
		}
	} else if len(args) == 2 {
		return nil, false, input.Unknown("kind", args[0], kinds)
	}
	if len(args) == 0 {
		return entries, false, nil
	}
	known = slices.Clone(known)
	for _, l := range entries {
		known = append(known, l.Name)
	}
	if entries = slices.DeleteFunc(entries, func(l listed) bool { return l.Name != args[0] }); len(entries) == 0 {
		return nil, false, input.Unknown(what, args[0], known)
	}
	return entries, true, nil
}

func (a *app) everythingNamed() (all []listed) {
	for _, entry := range a.catalog.All() {
		all = append(all, describe(entry))
	}
	for _, study := range studies.All() {
		details := strings.Join(append([]string{"Source: " + study.Source + "."}, study.Caveats...), "\n\n")
		all = append(all, listed{list: "studies", Name: study.Name, Kind: "study", Description: study.Summary, Details: details, Parameters: []parameter{}})
	}
	return all
}

func describe(entry scenario.Entry) listed {
	kind := string(entry.Kind)
	l := listed{
		list: strings.ReplaceAll(kind, " ", "-") + "s", own: entry.Own, Name: entry.Name, Kind: kind, Family: entry.Family,
		Description: entry.Doc, Details: entry.Details(), Refuses: entry.Definition.Refuses().String(), Parameters: []parameter{},
	}
	for _, f := range entry.Params().Fields {
		l.Parameters = append(l.Parameters, parameter{f.Key, f.Type.Name, f.Default, f.Choices, f.Doc})
	}
	return l
}

func (l listed) heading() string {
	if l.Family == "" {
		return l.list
	}
	return l.list + ": " + l.Family
}

// overviewOf gives each entry one line, under the heading of its kind and family. The user's own, which are few, have their parameters too.
func overviewOf(entries []listed) string {
	if len(entries) == 0 {
		return "None is built in. A program of your own can add some.\n"
	}
	widest := map[string]int{} // name, by heading
	for _, l := range entries {
		widest[l.heading()] = max(widest[l.heading()], len(l.Name))
	}
	var page strings.Builder
	for i, l := range entries {
		if i == 0 || l.heading() != entries[i-1].heading() {
			fmt.Fprintf(&page, "\n%s\n", l.heading())
		}
		label := fmt.Sprintf("  %-*s  ", widest[l.heading()], l.Name)
		fmt.Fprintln(&page, strings.TrimRight(label+shorten(text.Printable(l.Description), columns-len(label)), " "))
		if l.own {
			page.WriteString(l.parameterLines("    "))
		}
	}
	return page.String()[1:] + "\nRun 'simrun list NAME' for details and parameters.\n"
}

// overviewOfMetrics puts the columns that every run has before the user's own metrics. Those columns are no definitions.
func overviewOfMetrics(own []listed) string {
	page := "metrics of every run, for --metric; docs/reference/tables.md defines them\n" + hang("", 2, strings.Join(compare.Metrics(), ", "))
	if len(own) > 0 {
		page += "\n" + overviewOf(own)
	}
	return page
}

// detailsOf describes each entry in full. There are several if kinds share a name.
func detailsOf(entries []listed) string {
	pages := make([]string, len(entries))
	for i, l := range entries {
		var page strings.Builder
		fmt.Fprintf(&page, "%s (%s)\n", l.Name, l.heading())
		prose := []string{l.Description, l.Details}
		if l.Refuses != "" {
			prose = append(prose, "It refuses workloads with "+l.Refuses+".")
		}
		lines := strings.Split(strings.Join(prose, "\n\n"), "\n")
		for j, line := range lines {
			lines[j] = text.Printable(line)
		}
		if filled := reflow(strings.Join(lines, "\n")); filled != "" {
			page.WriteString("\n" + filled)
		}
		if len(l.Parameters) > 0 {
			page.WriteString("\nParameters:\n")
		}
		pages[i] = page.String() + l.parameterLines("  ")
	}
	return strings.Join(pages, "\n")
}

func (l listed) parameterLines(indent string) (lines string) {
	const docColumn = 26
	for _, p := range l.Parameters {
		lines += hang(indent+p.Name+"="+p.shownDefault(), docColumn, p.meaning())
	}
	return lines
}

// shownDefault is the type, for a parameter that has no default.
func (p parameter) shownDefault() string { return cmp.Or(p.Default, "<"+p.Type+">") }

func (p parameter) meaning() string {
	if p.Choices == nil {
		return p.Description
	}
	return p.Description + " (one of " + strings.Join(p.Choices, ", ") + ")"
}
