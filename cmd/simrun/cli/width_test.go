package cli

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/internal/scenario"
)

func mustFit(t *testing.T, what, printed string) {
	t.Helper()
	for line := range strings.Lines(printed) {
		if width := utf8.RuneCountInString(strings.ReplaceAll(line, "\t", "        ")) - 1; width > 100 {
			t.Errorf("%s has a line of %d columns:\n%s", what, width, line)
		}
	}
}

func TestEveryHelpFitsTheTerminal(t *testing.T) {
	t.Parallel()
	root := new(app).rootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		var help bytes.Buffer
		command.SetOut(&help)
		command.InitDefaultHelpFlag()
		command.HelpFunc()(command, nil)
		mustFit(t, command.CommandPath()+" --help", help.String())
		for _, below := range command.Commands() {
			if count := strings.Count(help.String(), "\n  "+below.Name()+"  "); count != 1 && !below.Hidden {
				t.Errorf("%s --help has %s %d times", command.CommandPath(), below.Name(), count)
			}
			visit(below)
		}
	}
	visit(root)
}

func everythingWith(t *testing.T, own ...define.Definition) []listed {
	catalog, err := scenario.NewCatalog(own)
	if err != nil {
		t.Fatal(err)
	}
	return (&app{catalog: catalog}).everythingNamed()
}

func TestEveryListFitsTheTerminal(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("many words ", 40)
	all := everythingWith(t, brokers.DefinePlanner("wordy", long+"\x1b[2J", nil).Detailing("\x1b[2J"+long+"\n  - "+long))
	overview := overviewOf(all)
	mustFit(t, "list", overview)
	mustFit(t, "list metrics", overviewOfMetrics(nil))
	for _, l := range all {
		details := detailsOf([]listed{l})
		mustFit(t, "list "+l.Name, details)
		if strings.Contains(overview+details, "\x1b") {
			t.Errorf("list %s prints an escape", l.Name)
		}
	}
}

func TestBuiltInBrokersAreDescribed(t *testing.T) {
	t.Parallel()
	brokers := slices.DeleteFunc(everythingWith(t), func(l listed) bool { return l.Kind != "broker" })
	overview := overviewOf(brokers)
	for _, l := range brokers {
		if l.Details == "" || strings.Count(overview, "brokers: "+l.Family+"\n") != 1 {
			t.Errorf("%s lacks details, or its family %q has not just one heading", l.Name, l.Family)
		}
	}
}

func TestNoBuiltInSummaryIsCut(t *testing.T) {
	t.Parallel()
	all := everythingWith(t)
	overview := overviewOf(all)
	for _, l := range all {
		if !strings.Contains(overview, l.Description) {
			t.Errorf("the summary of the %s %s is too long for its line", l.Kind, l.Name)
		}
	}
}

func TestShortenKeepsWholeSentencesOrWords(t *testing.T) {
	for words, want := range map[string]string{
		"Ten runes.":       "Ten runes.",
		"Short. And more.": "Short.",
		"One, two, three":  "One, two…",
		"ééééééééééé":      "ééééééééé…",
	} {
		if got := shorten(words, 10); got != want {
			t.Errorf("%q gives %q, not %q", words, got, want)
		}
	}
}
