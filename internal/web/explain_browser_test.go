package web_test

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/browser"
)

func TestExplainingInABrowser(t *testing.T) {
	const (
		second  = "<img src=x onerror=alert(4)>"
		inView  = `document.querySelector(".schedule output").textContent`
		tooltip = `document.querySelector(".schedule [role=tooltip]:not([hidden])").textContent`
	)
	program, dir := browser.Build(t, "internal/web/testdata/ownbroker"), t.TempDir()
	// Round-robin runs a on fast until 2, sends its output until 8, and runs the second task on slow until 12. HEFT is done at 4.
	for name, text := range map[string]string{
		"chain": `
platform: {bandwidth: 1, hosts: [{name: fast, speed: 2}, {name: slow, speed: 1}]}
workload: {tasks: [{id: a, work: 4}, {id: ` + strconv.Quote(second) + `, work: 4, after: {a: 6}}]}
sweep: {broker: [round-robin, heft], platform.bandwidth: [1, 2]}`,
		"many": "platform: {hosts: [{name: h, cores: 10, speed: 1}]}\nworkload: bag:tasks=8000,distribution=constant,work=1\nsweep: {broker: [fcfs, olb]}",
	} {
		file := filepath.Join(dir, name+".yaml")
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		} else if _, err := experiment.Sweep(t.Context(), experiment.Scenario{File: file}, experiment.SweepOptions{Out: filepath.Join(dir, name)}); err != nil {
			t.Fatal(err)
		}
	}
	server, b := browser.Serve(t, program, dir), browser.NewTab(t)
	focus := func(selector string) {
		b.Expect(`{ const found = document.querySelector(`+strconv.Quote(selector)+`); found.focus(); String(document.activeElement === found) }`, "true")
	}
	parameter := func(name string) string {
		return `String(new URLSearchParams(location.hash.split("?")[1]).get("` + name + `"))`
	}
	// A point near the middle of the first panel.
	middle := func() (x, y float64) {
		at := browser.Evaluate[[]float64](b, `{ const box = document.querySelector("canvas").getBoundingClientRect(); [box.left + box.width / 2, box.top + 22 + 36] }`)
		return at[0], at[1]
	}

	b.Open(server, "#/explain?dir=chain")
	b.ExpectText(".verdict", "heft wins: its makespan is 8 s shorter")
	b.ExpectText(".gap tr", "+6 s")
	b.ExpectText(".fork", "on slow")
	b.Expect(inView, "0.0 s to 12.0 s")

	focus("canvas")
	b.Press("n" + kb.Enter)
	b.ExpectText(".tale", "2 s from 0 s on fast")
	b.Fill("[role=combobox]", "ONERROR"+kb.Enter)
	b.ExpectText(".task h2", second)
	b.ExpectText(".tale", "6 s: transfers")
	b.ExpectText(".tale", "6 B: from fast, there at 8 s")
	b.ExpectText(".tale q", "expected to finish at 4 s")

	focus("canvas")
	b.Press("++" + kb.ArrowRight)
	b.Expect(parameter("from"), "5.1") // 4.5 to 7.5, and a fifth further
	b.Open(server, browser.Evaluate[string](b, "location.hash"))
	b.Expect(inView, "5.10 s to 8.10 s")
	b.ExpectText(".task h2", second)
	b.Click("button", "Take it away")
	b.ExpectText(".take-away pre", "explain chain --run 0 --run 2 --metric makespan --decisions --from 5.1 --to 8.1 --figure explain.pdf")
	b.ExpectText(".take-away pre", "round-robin")
	b.Press(kb.Escape)

	focus("select[aria-label=Instance]")
	b.Press(kb.ArrowDown)
	b.ExpectText(".verdict", "5 s shorter")
	b.Expect(parameter("b")+"+"+parameter("task"), "3null")

	// The bars of an aggregate come as it is zoomed into.
	b.Open(server, "#/explain?dir=many&path=0")
	b.Expect(inView, "0 s to 800 s")
	x, y := middle()
	b.Do(chromedp.MouseEvent(chromedp.MouseMoved, x, y))
	b.Expect(tooltip+`.split("\n").at(-1)`, "task: 100% of the time")
	b.Do(chromedp.MouseClickXY(x, y))
	b.Expect(`String(Math.round(`+parameter("to")+` - `+parameter("from")+`))`, "100")
	b.Expect(`document.querySelector(".schedule").getAttribute("aria-busy")`, "false")
	b.Do(chromedp.MouseClickXY(x+20, y))
	b.ExpectText(".tale", "s: cores")
	b.ExpectCalm(server)
}
