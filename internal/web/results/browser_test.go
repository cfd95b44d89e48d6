package results_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gridloom/gridloom/cmd/simrun/cli"
	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/testkit/browser"
	"github.com/gridloom/gridloom/internal/testkit/thorough"
	"github.com/gridloom/gridloom/traces"
)

// While a file of this name is in the served folder, no run of over 5 s ends.
const gate = "gate"

// TestMain makes the test's executable a user's program, if it is given a command.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-test.") {
		cli.Main(define.Metric(events.Metric{Name: "pace", HigherIsBetter: true, Measure: func(*events.Observer, *entities.Platform) events.Figure { return pace }}))
	}
	os.Exit(m.Run())
}

func pace(m traces.Metrics) float64 {
	for _, err := os.Stat(gate); err == nil && m.Makespan > 5; _, err = os.Stat(gate) {
		time.Sleep(10 * time.Millisecond)
	}
	return 1 / m.Makespan
}

// Round-robin takes about 2, 4 and 20 s on the slow host. HEFT meets the same noise, and takes half as long.
const race = `
platform: {hosts: [{name: slow, speed: 1Gf}, {name: "<img src=x onerror=alert(1)>", speed: 2Gf}]}
workload: {tasks: [{id: a, work: 1Gf}]}
noise: 0.02
repeats: 6
sweep:
  workload.tasks.a.work: [2Gf, 4Gf, 20Gf]
  broker: [round-robin, heft]
`

// A visit is a browser on a served folder that has race.yaml.
type visit struct {
	*browser.Tab
	server       browser.Server
	program, dir string
}

func newVisit(t *testing.T) visit {
	thorough.Only(t, "it drives a browser")
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	v := visit{Tab: browser.NewTab(t), program: program, dir: t.TempDir()}
	v.write("race.yaml", race)
	v.server = browser.Serve(t, program, v.dir)
	return v
}

func (v visit) write(name, text string) {
	if err := os.WriteFile(filepath.Join(v.dir, name), []byte(text), 0o666); err != nil {
		v.Fatal(err)
	}
}

// simrun runs a command line that needs no quotes.
func (v visit) simrun(line string) string {
	v.Helper()
	command := exec.Command(v.program, strings.Fields(line)...)
	command.Dir = v.dir
	said, err := command.CombinedOutput()
	if err != nil {
		v.Fatalf("%s: %v: %s", line, err, said)
	}
	return string(said)
}

// obey runs the command that an element shows.
func (v visit) obey(selector string) string {
	v.Helper()
	_, line, _ := strings.Cut(v.text(selector), filepath.Base(v.program))
	return v.simrun(line)
}

func (v visit) pick(label, value string) {
	v.Helper()
	v.Expect(fmt.Sprintf(`{
		const field = document.querySelector('select[aria-label=%q]');
		field.value = [...field.options].find((option) => option.value === %q).value;
		field.dispatchEvent(new Event("change"));
		"picked";
	}`, label, value), "picked")
}

func (v visit) text(selector string) string {
	v.Helper()
	return browser.Evaluate[string](v.Tab, fmt.Sprintf(`document.querySelector(%q).textContent`, selector))
}

// expectWhatTheCommandPrints finds each row of means and of differences in the output of the command under them.
func (v visit) expectWhatTheCommandPrints(rows int) {
	v.Helper()
	printed := strings.Join(strings.Fields(v.obey(`[aria-label=Comparison] .command pre`)), " ")
	shown := browser.Evaluate[[][]string](v.Tab, `[...document.querySelectorAll(".standings > .scroll tbody tr")].map((row) => [...row.cells].map((cell) => cell.textContent))`)
	if len(shown) != rows {
		v.Errorf("the tables have %d rows, want %d", len(shown), rows)
	}
	for _, cells := range shown {
		lines := []string{strings.Join(cells[:5], " ")}
		if cells[5] != "baseline" {
			lines = append(lines, cells[0]+" "+strings.Join(cells[5:12], " "))
		}
		for _, line := range lines {
			if !strings.Contains(printed, line) {
				v.Errorf("the page shows %q, and its command prints %s", line, printed)
			}
		}
	}
}

// saved returns the file that a button has the browser save.
func (v visit) saved(selector, text string) []byte {
	v.Helper()
	v.Expect(`{ const create = URL.createObjectURL; window.saved = undefined; URL.createObjectURL = (blob) => create(window.saved = blob); "ready" }`, "ready")
	v.Click(selector, text)
	v.Expect(`String(window.saved.size > 0)`, "true")
	var file []byte
	for _, b := range browser.Evaluate[[]int](v.Tab, `window.saved.arrayBuffer().then((buffer) => [...new Uint8Array(buffer)])`) {
		file = append(file, byte(b))
	}
	return file
}

// clickAPoint moves down the middle of the chart's last place until it points at a run, and clicks.
func (v visit) clickAPoint() (run string) {
	v.Helper()
	spot := browser.Evaluate[struct {
		X, Y float64
		Run  string
	}](v.Tab, `(async () => {
		scrollTo(0, 0);
		const area = document.querySelector(".means .u-over");
		const { right, width, top, bottom } = area.getBoundingClientRect();
		for (let x = Math.round(right - width / 4), y = Math.round(top); y < bottom; y += 2) {
			area.dispatchEvent(new MouseEvent("mousemove", { clientX: x, clientY: y, bubbles: true }));
			await new Promise((resolve) => setTimeout(resolve));
			const run = /Run (\d+)/.exec(document.querySelector(".means .tip")?.textContent)?.[1];
			if (run) return { x, y, run };
		}
		throw new Error("there is no point");
	})()`)
	v.Do(chromedp.MouseClickXY(spot.X, spot.Y))
	return spot.Run
}

func TestASweepInABrowser(t *testing.T) {
	v := newVisit(t)
	v.write(gate, "")
	v.Open(v.server, "#/")
	v.Click(`button[aria-label="Run race.yaml"]`, "")
	v.ExpectText(".partial", "12 runs missing")
	v.ExpectText(".warnings", "it lacks 12 of its 36 runs")
	v.Click(".progress button", "Stop")
	v.ExpectText(".progress", "stopped")
	v.expectWhatTheCommandPrints(2)

	if err := os.Remove(filepath.Join(v.dir, gate)); err != nil {
		t.Fatal(err)
	}
	v.Click(".progress button", "Resume")
	v.Expect(`{ window.canvas = document.querySelector(".means canvas"); document.querySelector("[aria-label=Metric]").focus(); "kept" }`, "kept")
	v.ExpectText(".summing-up", "36 runs of 2 brokers on 18 instances, in 6 draws")
	v.ExpectText(".progress", "done")
	v.Expect(`[window.canvas.isConnected, document.activeElement.ariaLabel, document.querySelectorAll(".partial").length].join()`, "true,Metric,0")
	v.ExpectText(".standings", "-50.0%\t0.0312\t-1.00\tbetter") // p is 2/2⁶

	v.Click(`.filters input[value="2000000000"]`, "")
	v.Click(`.filters input[value="20000000000"]`, "")
	v.pick("Group by", "workload.tasks.a.work")
	v.pick("Metric", "pace")
	v.ExpectText(".summing-up", "pace (higher is better): 24 runs")
	v.ExpectText(".standings", "+100.0%")
	v.expectWhatTheCommandPrints(2 * 3)

	v.Click(".gallery button", "CDF")
	v.ExpectText(".gallery .command", " cdf --metric pace --where")
	v.obey(".gallery .command pre")
	if want, err := os.ReadFile(filepath.Join(v.dir, "cdf.pdf")); err != nil || !bytes.HasPrefix(want, []byte("%PDF")) || !bytes.Equal(want, v.saved(".gallery button", "Save PDF")) {
		t.Errorf("the saved figure is not that of its command (%v)", err)
	}
	if shown := browser.Evaluate[string](v.Tab, `decodeURIComponent(document.querySelector(".gallery img").src.split(",")[1])`); shown != string(v.saved(".gallery button", "Save SVG")) {
		t.Error("the saved figure is not the one that is shown")
	}

	v.pick("Group by", "")
	v.Expect(`String(document.querySelectorAll(".standings").length)`, "1")
	v.Open(v.server, browser.Evaluate[string](v.Tab, `location.hash`))
	v.ExpectText(".summing-up", "pace (higher is better): 24 runs")
	v.ExpectText("h1", "Run "+v.clickAPoint()+": heft")
	v.ExpectText(".facts", "1 of 1")
	v.ExpectText(".pictures", "Utilisation")
	v.Expect(`String(document.querySelector("[aria-label=Timeline] canvas").width > 0)`, "true")
	v.Open(v.server, browser.Evaluate[string](v.Tab, `location.hash`)+"&from=0.25&to=0.5")
	v.Click("button", "Take it away")
	v.ExpectText(".take-away", "--out gantt.pdf --from 0.25 --to 0.5")
	if svg := v.saved(".take-away button", "Save SVG"); !bytes.Contains(svg, []byte(">0.25<")) && !bytes.Contains(svg, []byte(">0.30<")) {
		t.Errorf("the saved chart is not of the time in view: %s", svg)
	}
	v.ExpectCalm(v.server)
}

func TestFromASweepWithoutTablesInABrowser(t *testing.T) {
	v := newVisit(t)
	v.simrun("sweep race.yaml --out out --set noise=0")
	v.Open(v.server, "#/result?dir=out")
	v.Expect(`document.querySelector(".losses a").hash`, "#/explain?dir=out&a=24&b=30") // the first of 20 s against 10 s
	v.Click(".losses a", "to heft")
	v.ExpectText(".verdict", "10 s")
	v.Expect(`{ history.back(); "back" }`, "back")
	v.Click(".runs th button", "makespan")
	v.Expect(`document.querySelector(".runs tbody th").textContent`, "6") // the first of 1 s
	v.Expect(`{ document.querySelector(".runs tbody a").focus(); "there" }`, "there")
	v.Press(kb.ArrowDown + kb.Enter)
	v.ExpectText("h1", "Run 7: heft")
	v.ExpectText(".facts", "Makespan\n1 s")
	v.Click("button", "Make it again with tables")
	v.ExpectText(".pictures", "Utilisation")
	v.ExpectText(".facts", "Makespan\n1 s")
	v.pick("The other broker", "olb")
	v.Click("button", "Explain against")
	v.ExpectText(".verdict", "olb")
	v.ExpectCalm(v.server)
}

func TestAStudyAndASearchInABrowser(t *testing.T) {
	v := newVisit(t)
	v.simrun("reproduce pso-hc --quick --out study")
	v.Open(v.server, "#/result?dir=study")
	v.ExpectText(".warnings", "shrunk by --quick")
	if held := v.text(".claims h2"); !strings.Contains(v.obey(".claims .command pre"), strings.TrimSpace(held)) {
		t.Errorf("its command does not print %q", held)
	}
	v.Click("a", "small-static")
	v.ExpectText(".heading", "Part of study")
	v.ExpectText(".standings", "baseline")

	v.simrun("tune --workload bag:tasks=1 --set tune.workload.tasks=1..3 --metric tasks_done --settings 3 --set repeats=2 --out tuned")
	v.Open(v.server, "#/result?dir=tuned&by=set")
	v.ExpectText("[aria-label=Comparison] .command", "--metric tasks_done --by set --maximize tasks_done")
	v.ExpectText(".winner", "tasks: 3")
	v.ExpectText("[aria-label=Groups]", "3.000")
	v.ExpectCalm(v.server)
}
