package report_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/gridloom/gridloom/internal/analysis/report"
	"github.com/gridloom/gridloom/internal/testkit/browser"
)

type tab struct{ *browser.Tab }

// visit opens the report of a result, and uses it. The page itself must be the only incident.
func (b tab) visit(dir string, use func()) {
	b.Helper()
	file := url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(dir, "report.html"))}
	if err := os.WriteFile(file.Path, []byte(must(write(dir, report.Options{}))), 0o666); err != nil {
		b.Fatal(err)
	}
	b.Do(chromedp.Navigate(file.String()))
	use()
	b.Expect(`String(document.querySelectorAll("img, [onerror]").length)`, "0")
	if incidents := b.Incidents(); !slices.Equal(incidents, []string{"request " + file.String()}) {
		b.Errorf("the browser's incidents are %q", incidents)
	}
}

// plot finds the first panel's data area in the pixels of the canvas: its axes are the first long dark lines.
func (b tab) plot() (at func(across, down float64) (x, y float64)) {
	area := browser.Evaluate[[]float64](b.Tab, `{
		const canvas = document.querySelector("canvas"), corner = canvas.getBoundingClientRect();
		const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
		const dark = (x, y) => data[4 * (y * width + x)] === 0x1a && data[4 * (y * width + x) + 3] === 255;
		let left = 0, top = 40, bottom = 40;
		while (![30, 35, 40, 45, 50].every((y) => dark(left, y))) left++;
		while (dark(left, top - 1)) top--;
		while (dark(left, bottom + 1)) bottom++;
		let right = left;
		while (dark(right + 1, bottom)) right++;
		[corner.left + left + 1, corner.top + top, right - left, bottom - top];
	}`)
	return func(across, down float64) (x, y float64) { return area[0] + across*area[2], area[1] + down*area[3] }
}

func TestInABrowser(t *testing.T) {
	t.Parallel()
	const (
		tooltip = `document.querySelector("[role=tooltip]:not([hidden])")?.textContent ?? "none"`
		view    = `document.querySelector("output").textContent.match(/[\d.]+/g).map((seconds) => Number(seconds).toFixed(1)).join(" to ")`
	)
	b := tab{browser.NewTab(t)}
	var at func(across, down float64) (x, y float64)
	mouse := func(event input.DispatchMouseEventType, across, down float64, options ...chromedp.MouseOption) {
		x, y := at(across, down)
		b.Do(chromedp.MouseEvent(event, x, y, options...))
	}
	drag := func(from, to, down float64, options ...chromedp.MouseOption) {
		options = append(options, chromedp.ButtonLeft, chromedp.ClickCount(1))
		mouse(chromedp.MousePressed, from, down, options...)
		mouse(chromedp.MouseMoved, to, down, options...)
		mouse(chromedp.MouseReleased, to, down, options...)
	}
	b.visit(ran(t, named(nasty)), func() {
		at = b.plot()
		b.Expect(view, "0.0 to 10.0")
		mouse(chromedp.MouseMoved, 0.3, 0.25)
		b.Expect(tooltip, nasty+"a\ntask, on the critical path\n0.00 s to 6.00 s (6.00 s)\n"+nasty)
		mouse(chromedp.MouseMoved, 0.6, 0.75)
		b.Expect(tooltip, "none")

		drag(0.5, 1.005, 0.75)
		b.Expect(view, "5.0 to 10.0")
		mouse(chromedp.MouseMoved, 0.7, 0.75) // now at 8.5 s
		b.Expect(tooltip, nasty+"b\n")
		drag(0.25, 0.75, 0.75, chromedp.ButtonModifiers(chromedp.ModifierShift))
		b.Expect(view, "2.5 to 7.5")
		b.Do(chromedp.Click(chromedp.CSS("[name=reset]")))
		b.Expect(view, "0.0 to 10.0")
		b.Do(chromedp.Click(chromedp.CSS("[name=in]")))
		b.Expect(view, "2.5 to 7.5")
		mouse(input.DispatchMouseEventTypeMouseWheel, 0.5, 0.5, chromedp.ButtonModifiers(chromedp.ModifierCtrl), func(p *input.DispatchMouseEventParams) { p.DeltaX, p.DeltaY = 1, -100 })
		b.Expect(view, "3.2 to 6.8") // 5 ± 2.5/√2
	})
	// ann's task fills the core for 6 s, and then that of the other user for 4 s.
	b.visit(ran(t, "platform: {hosts: [{name: h, speed: 1}]}\nbroker: fcfs\nworkload: {tasks: [{id: a, work: 6, user: ann}, {id: b, work: 4, user: "+quoted("z"+nasty)+"}]}"), func() {
		at = b.plot()
		for across, want := range map[float64]string{0.1: "119,170,221", 0.9: "238,136,102"} { // #77aadd and #ee8866
			x, y := at(across, 0.5)
			b.Expect(fmt.Sprintf(`{ const canvas = document.querySelector("canvas"), corner = canvas.getBoundingClientRect();
				const copy = new OffscreenCanvas(1, 1).getContext("2d"); // Chromium warns if one canvas is read often
				copy.drawImage(canvas, Math.round(corner.left - %g), Math.round(corner.top - %g));
				copy.getImageData(0, 0, 1, 1).data.join() }`, x, y), want)
		}
		mouse(chromedp.MouseMoved, 0.9, 0.5)
		b.Expect("("+tooltip+`).split(", ").at(-1)`, "user z"+nasty)
	})
	// Each of 100 cores is busy throughout.
	b.visit(ran(t, "platform: {hosts: [{name: h, cores: 100}]}\nworkload: bag:tasks=17000,distribution=constant,work=1Gf"), func() {
		at = b.plot()
		mouse(chromedp.MouseMoved, 0.5, 0.5)
		b.Expect("("+tooltip+`).split("\n").at(-1)`, "task: 100% of the time")
	})
	b.visit(nastySweep(t), func() {
		b.Do(chromedp.Evaluate[chromedp.Void](`document.querySelector(".run-number").select()`), chromedp.SendKeys(chromedp.CSS(".run-number"), "5"))
		b.Expect(`document.querySelector(".repeat").textContent.split(" ").slice(-2).join(" ")`, "--run 5")
	})
}
