//go:build unix

package cli_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const brokersIntroduction = `# The built-in brokers

[Brokers](../brokers.md) tells which to choose, and has the rules that whole families share. ` + "`simrun list NAME`" + ` prints
one entry of this page. The comment in each algorithm's source file has its ties and its cost.

If an entry says that we follow a summary, we could not get the paper. Say so when you publish figures for that broker.
`

// brokersPage has the brokers by family. A parameter that is the same in many is described once, ahead of them.
func (s study) brokersPage() string {
	const many = 4
	entries, users := append(s.list("brokers"), s.list("bidders")...), map[string]int{}
	shared := ""
	for _, entry := range entries {
		for _, p := range entry.Parameters {
			if users[p.item()]++; users[p.item()] == many {
				shared += p.item()
			}
		}
	}
	var page strings.Builder
	page.WriteString(brokersIntroduction + "\n## Shared parameters\n\n" + shared)
	for i, entry := range entries {
		if i == 0 || entry.Family != entries[i-1].Family {
			family := cmp.Or(entry.Family, "bidders")
			fmt.Fprintf(&page, "\n## %s%s\n", strings.ToUpper(family[:1]), family[1:])
		}
		fmt.Fprintf(&page, "\n### `%s`\n\n%s\n\n%s\n", entry.Name, entry.Description, strings.ReplaceAll(entry.Details, "\n  - ", "\n- "))
		var notes, sharedNames []string
		own := ""
		for _, p := range entry.Parameters {
			if users[p.item()] >= many {
				sharedNames = append(sharedNames, "`"+p.Name+"`")
			} else {
				own += p.item()
			}
		}
		if entry.Refuses != "" {
			notes = append(notes, "It refuses workloads with "+entry.Refuses+".")
		}
		if sharedNames != nil {
			notes = append(notes, "[Shared parameters](#shared-parameters): "+strings.Join(sharedNames, ", ")+".")
		}
		if notes != nil {
			fmt.Fprintf(&page, "\n%s\n", strings.Join(notes, " "))
		}
		if own != "" {
			page.WriteString("\nParameters:\n\n" + own)
		}
	}
	return page.String()
}

func (p listParameter) item() string {
	setting := p.Name + "=" + p.Default
	if p.Default == "" {
		setting = p.Name + "=<" + p.Type + ">"
	}
	choices := ""
	if p.Choices != nil {
		choices = " One of `" + strings.Join(p.Choices, "`, `") + "`."
	}
	return fmt.Sprintf("- `%s`: %s.%s\n", setting, p.Description, choices)
}

// The page leaves out the imports, so each of its blocks gets all that any needs.
func TestTheCodeOfTheBrokerAPICompiles(t *testing.T) {
	t.Parallel()
	const header = `package shown

import (
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/brokertest"
	"github.com/gridloom/gridloom/cmd/simrun/cli"
	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/replication"
	"github.com/gridloom/gridloom/sim"
)

var (
	broker           brokers.Definition
	_, _, _, _, _, _ = testing.Short, brokertest.Check, cli.Main, define.Metric, replication.Func(nil), sim.Key.Rand
)

`
	s := study{t, t.TempDir()}
	s.mustPrint("simrun new broker mine")
	for i, code := range blocks(t, "docs/reference/broker-api.md", "go") {
		dir := filepath.Join(s.dir, "mine", fmt.Sprint("block", i))
		if err := os.Mkdir(dir, 0o777); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(filepath.Join(dir, "shown.go"), []byte(header+code), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	s.mustPrint("go vet -C mine ./...")
}
