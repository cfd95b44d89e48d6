package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gridloom/gridloom/internal/testkit/browser"
)

const (
	editorText = `[...document.querySelectorAll(".cm-line")].map((line) => line.textContent).join("\n") + "$"`
	markupName = "<img src=x onerror=alert(3)>"
)

// An editorVisit is a fresh browser, and a server of a fresh folder.
type editorVisit struct {
	*browser.Tab
	program, dir string
	server       browser.Server
}

func (v *editorVisit) write(name, text string) {
	v.Helper()
	if err := os.WriteFile(filepath.Join(v.dir, name), []byte(text), 0o666); err != nil {
		v.Fatal(err)
	}
}

// edit opens a file with a text.
func (v *editorVisit) edit(text string) {
	v.Helper()
	v.write("s.yaml", text)
	v.Open(v.server, "#/setup?file=s.yaml")
	v.expectYAML(text)
}

func (v *editorVisit) expectYAML(text string) {
	v.Helper()
	v.Expect(editorText, text+"$")
}

func (v *editorVisit) expectFile(name, want string) {
	v.Helper()
	if got, err := os.ReadFile(filepath.Join(v.dir, name)); err != nil || string(got) != want {
		v.Errorf("%s has %q, want %q: %v", name, got, want, err)
	}
}

// typeAtEnd types into the editor.
func (v *editorVisit) typeAtEnd(keys string) {
	v.Helper()
	v.Click(".cm-content", "")
	v.Press(kb.End, chromedp.ModifierCtrl)
	v.Press(keys)
}

func (v *editorVisit) pick(picker, search string) {
	v.Helper()
	v.Click(fmt.Sprintf("button[title=%q]", picker), "")
	v.Fill("dialog input", search+kb.Enter)
}

func TestSettingUpInABrowser(t *testing.T) {
	program := browser.Build(t, "internal/web/testdata/ownbroker")
	for name, use := range map[string]func(*editorVisit){
		"an example": runAnExample, "forms": keepFormsInStep, "mistakes": showMistakes, "own files": useOwnFiles, "edits": keepEdits, "saving": saveAFile,
		"two tabs": editInTwoTabs,
	} {
		t.Run(name, func(t *testing.T) {
			v := &editorVisit{Tab: browser.NewTab(t), program: program, dir: t.TempDir()}
			v.server = browser.Serve(t, program, v.dir, "--upload-limit", "1KiB")
			use(v)
			v.ExpectCalm(v.server)
		})
	}
}

func runAnExample(v *editorVisit) {
	v.Open(v.server, "")
	v.Click(`[aria-label="Run queues"]`, "")
	v.Expect("location.hash", "#/result?dir=queues")
	v.Click("nav a", "Start")
	v.ExpectText("[aria-label=Results] .badge", "done")
	v.ExpectText("[aria-label=Results]", "30 runs") // of three brokers, ten times
	v.Click(`[aria-label="Edit the scenario of queues"]`, "")
	v.ExpectText("[aria-label=Brokers]", "conservative")
}

func keepFormsInStep(v *editorVisit) {
	const head = "# Mine.\nrecovery: {checkpoint: 5min}\n"
	v.edit(head + "workload: bag:tasks=4  # few\nbroker: {use: heft}\n")
	v.Fill("[aria-label=Workload] [name=tasks]", kb.Backspace+"12")
	v.pick("Add a broker", "mine")
	v.ExpectText("[aria-label=mine]", "Is <img src=x onerror=alert(2)>.")
	v.Fill("[name=patience]", "7")
	v.pick("Sweep a parameter", "seed")
	v.Fill(`[aria-label="Values of seed"]`, "1..3")
	v.expectYAML(head + "workload: bag:tasks=12  # few\nsweep:\n  broker: [{use: heft}, \"mine:patience=7\"]\n  seed: 1..3\n")
	v.ExpectText("[name=run]", "6 runs")
	v.ExpectText("figure[aria-label=Workload]", "12 tasks")

	v.typeAtEnd("repeats: 5")
	v.Expect(`document.querySelector("[name=repeats]").value`, "5")
	v.Press(kb.Enter, chromedp.ModifierCtrl)
	v.Expect("location.hash", "#/result?dir=s-2")
	v.expectFile("s-2.yaml", head+"workload: bag:tasks=12  # few\nsweep:\n  broker: [{use: heft}, \"mine:patience=7\"]\n  seed: 1..3\nrepeats: 5")
}

func showMistakes(v *editorVisit) {
	v.edit("workload: bag:tasks=4\nseed: 2\nbroker: heft")
	v.typeAtEnd("y")
	v.ExpectText(".verdict", `unknown broker "hefty"`)
	v.ExpectText(".cm-lintRange-error", "hefty")
	v.Click("[name=run]", "")
	v.ExpectText(".setup > [role=alert]", "It cannot run")

	v.typeAtEnd(kb.Backspace + ": [")
	v.ExpectText(".forms", "The forms wait until the YAML is mended.")
	v.Expect(`{ const field = document.querySelector("[name=tasks]"); field.value + " " + field.matches(":disabled") }`, "4 true")
	v.Press(strings.Repeat(kb.Backspace, len(": [")))
	v.ExpectText(".verdict", "The scenario is valid")
	v.Expect(`String(document.querySelectorAll(".cm-lintRange-error, fieldset:disabled").length)`, "0")
}

func useOwnFiles(v *editorVisit) {
	drop := func(name, content string) {
		browser.Evaluate[bool](v.Tab, fmt.Sprintf(`{
			const dataTransfer = new DataTransfer();
			dataTransfer.items.add(new File([%q], %q));
			document.querySelector(".cm-content").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
		}`, content, name))
	}
	v.edit("workload: bag\n")
	v.ExpectText(".files", "up to 1 KiB each")
	hosts := filepath.Join(v.TempDir(), "hosts.yaml")
	if err := os.WriteFile(hosts, fmt.Appendf(nil, "hosts: [{name: %q, site: %[1]q}, {name: b}]", markupName), 0o666); err != nil {
		v.Fatal(err)
	}
	v.Do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{hosts}))
	v.Click(".added button", "Use as platform")
	v.ExpectText("figure[aria-label=Platform] title", markupName)

	drop(markupName+".yaml", fmt.Sprintf("tasks: [{id: %q, work: 1}, {id: b, work: 1, after: [%[1]q]}]", markupName))
	v.Click(".added:nth-child(3) button", "Use as workload")
	v.ExpectText("figure[aria-label=Workload] title", markupName+" to b")
	v.expectYAML("workload: \"" + markupName + ".yaml\"\nplatform: hosts.yaml\n")

	drop("large.swf", strings.Repeat(";", 1025))
	v.ExpectText(".files [role=alert]", "above the limit of 1 KiB")
	drop("hosts.yaml", "hosts: [{name: h, count: 3}]")
	v.Click(".added button", "Replace")
	v.ExpectText("figure[aria-label=Platform]", "3 hosts")
}

func keepEdits(v *editorVisit) {
	const edited = "workload: bag:tasks=4\nbroker: mine:fault=exit"
	v.edit("workload: bag:tasks=4\nbroker: mine")
	v.typeAtEnd(":fault=exit")
	v.Do(chromedp.Reload())
	v.expectYAML(edited)
	address := browser.Evaluate[string](v.Tab, "location.hash")

	v.Click("[name=run]", "")
	v.Expect("location.hash", "#/result")
	v.Click("nav a", "Start")
	v.ExpectText("[aria-label=Results] .badge", "failed")
	v.Click(`[aria-label="Edit bags"]`, "")
	v.ExpectText(".cm-content", "min-min")
	v.Click("nav a", "Set up")
	v.expectYAML(edited)

	v.Expect(`String(Object.values(localStorage))`, "{}") // so the server has all
	v.server.Stop()
	v.typeAtEnd(" # late")
	v.ExpectText(".setup > .warning", "only in this browser")
	v.expectYAML(edited + " # late")
	v.ExpectCalm(v.server)
	v.Tab, v.server = browser.NewTab(v.T), browser.Serve(v.T, v.program, v.dir)
	v.Open(v.server, address)
	v.expectYAML(edited)
}

func editInTwoTabs(v *editorVisit) {
	const allSent = `String(Object.values(localStorage) + "$")`
	v.edit("workload: bag")
	v.typeAtEnd(":tasks=1")
	v.Expect(allSent, "{}$")
	other := &editorVisit{Tab: browser.NewTab(v.T)}
	other.Open(v.server, "#/setup")
	other.expectYAML("workload: bag:tasks=1")
	v.typeAtEnd("2")
	v.Expect(allSent, "{}$")
	other.typeAtEnd("3")
	other.Expect(allSent, "{}$")

	v.Click("[name=save]", "")
	v.Click("dialog button", "Save")
	v.Expect("location.hash", "#/setup?file=s.yaml")
	v.expectFile("s.yaml", "workload: bag:tasks=12")
	v.Expect(allSent, "{}$")
	other.Do(chromedp.Reload())
	other.expectYAML("workload: bag:tasks=13")
	other.Click("nav a", "Start")
	other.Expect(`String(document.querySelectorAll("[aria-label=Drafts] li").length)`, "2")
}

func saveAFile(v *editorVisit) {
	v.edit("workload: bag")
	v.typeAtEnd(":tasks=3")
	v.write("s.yaml", "workload: fft")
	v.Click("[name=save]", "")
	v.Click("dialog button", "Save")
	v.ExpectText("dialog", "has changed since it was opened")
	v.Fill("dialog input", "other"+kb.Enter)
	v.Expect("location.hash", "#/setup?file=other.yaml")
	v.expectFile("s.yaml", "workload: fft")
	v.expectFile("other.yaml", "workload: bag:tasks=3")
	v.ExpectText("h1", "other.yaml")
	v.Click("button", "Take it away")
	v.ExpectText("[aria-label=Command]", " run other.yaml --out other-2")
}
