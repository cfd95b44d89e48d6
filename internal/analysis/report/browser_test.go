package report_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/gridloom/gridloom/internal/analysis/report"
)

// patience is what a very busy machine needs to start a browser.
const patience = 2 * time.Minute

// A tab is headless Chromium, and all that it has done but show a page.
type tab struct {
	*testing.T
	ctx context.Context

	lock      sync.Mutex
	incidents []string
}

func newTab(t *testing.T) *tab {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("GRIDLOOM_NEED_CHROMIUM") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("there is no chromium on the PATH")
	}
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun, chromedp.WindowSize(1200, 1400), chromedp.StartTimeout(patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // without which it will not start as root
	}
	for _, name := range []string{"quic", "background-networking", "component-update", "sync", "dev-shm-usage"} {
		options = append(options, chromedp.Flag("disable-"+name, true))
	}
	ctx, stopClock := context.WithTimeout(context.Background(), 2*patience)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stopBrowser(); stopClock() })
	b := &tab{T: t, ctx: ctx}
	if err := chromedp.Listen(ctx, b.note); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *tab) note(event any) {
	b.lock.Lock()
	defer b.lock.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		b.incidents = append(b.incidents, "request "+e.Request.URL)
	case *log.EventEntryAdded:
		b.incidents = append(b.incidents, "log "+e.Entry.Text)
	case *runtime.EventExceptionThrown:
		b.incidents = append(b.incidents, fmt.Sprintf("exception %s %+v", e.ExceptionDetails.Text, e.ExceptionDetails.Exception))
	case *runtime.EventConsoleAPICalled, *page.EventJavascriptDialogOpening:
		b.incidents = append(b.incidents, fmt.Sprintf("%T", e))
	}
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

// visit opens the report of a result, and uses it. The page itself must be the only incident.
func (b *tab) visit(dir string, use func()) {
	b.Helper()
	file := url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(dir, "report.html"))}
	if err := os.WriteFile(file.Path, []byte(must(write(dir, report.Options{}))), 0o666); err != nil {
		b.Fatal(err)
	}
	b.do(chromedp.Navigate(file.String()))
	use()
	b.expect(`String(document.querySelectorAll("img, [onerror]").length)`, "0")
	b.lock.Lock()
	defer b.lock.Unlock()
	if !slices.Equal(b.incidents, []string{"request " + file.String()}) {
		b.Errorf("the browser's incidents are %q", b.incidents)
	}
	b.incidents = nil
}

// expect waits for an expression to begin with a text, since input is handled a frame later.
func (b *tab) expect(expression, want string) {
	b.Helper()
	var got string
	for range 250 {
		if got = must(chromedp.Run(b.ctx, chromedp.Evaluate[string](expression))); strings.HasPrefix(got, want) {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
	b.Errorf("%s is %q, want %q", expression, got, want)
}

// plot finds the first panel's data area in the pixels of the canvas: its axes are the first long dark lines.
func (b *tab) plot() (at func(across, down float64) (x, y float64)) {
	area := must(chromedp.Run(b.ctx, chromedp.Evaluate[[]float64](`{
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
	}`)))
	return func(across, down float64) (x, y float64) { return area[0] + across*area[2], area[1] + down*area[3] }
}

func TestInABrowser(t *testing.T) {
	t.Parallel()
	const (
		tooltip = `document.querySelector("[role=tooltip]:not([hidden])")?.textContent ?? "none"`
		view    = `document.querySelector("output").textContent.match(/[\d.]+/g).map((seconds) => Number(seconds).toFixed(1)).join(" to ")`
	)
	b := newTab(t)
	var at func(across, down float64) (x, y float64)
	mouse := func(event input.DispatchMouseEventType, across, down float64, options ...chromedp.MouseOption) {
		x, y := at(across, down)
		b.do(chromedp.MouseEvent(event, x, y, options...))
	}
	drag := func(from, to, down float64, options ...chromedp.MouseOption) {
		options = append(options, chromedp.ButtonLeft, chromedp.ClickCount(1))
		mouse(chromedp.MousePressed, from, down, options...)
		mouse(chromedp.MouseMoved, to, down, options...)
		mouse(chromedp.MouseReleased, to, down, options...)
	}
	b.visit(ran(t, named(nasty)), func() {
		at = b.plot()
		b.expect(view, "0.0 to 10.0")
		mouse(chromedp.MouseMoved, 0.3, 0.25)
		b.expect(tooltip, nasty+"a\ntask, on the critical path\n0.00 s to 6.00 s (6.00 s)\n"+nasty)
		mouse(chromedp.MouseMoved, 0.6, 0.75)
		b.expect(tooltip, "none")

		drag(0.5, 1.005, 0.75)
		b.expect(view, "5.0 to 10.0")
		mouse(chromedp.MouseMoved, 0.7, 0.75) // now at 8.5 s
		b.expect(tooltip, nasty+"b\n")
		drag(0.25, 0.75, 0.75, chromedp.ButtonModifiers(chromedp.ModifierShift))
		b.expect(view, "2.5 to 7.5")
		b.do(chromedp.Click(chromedp.CSS("[name=reset]")))
		b.expect(view, "0.0 to 10.0")
		b.do(chromedp.Click(chromedp.CSS("[name=in]")))
		b.expect(view, "2.5 to 7.5")
		mouse(input.DispatchMouseEventTypeMouseWheel, 0.5, 0.5, chromedp.ButtonModifiers(chromedp.ModifierCtrl), func(p *input.DispatchMouseEventParams) { p.DeltaX, p.DeltaY = 1, -100 })
		b.expect(view, "3.2 to 6.8") // 5 ± 2.5/√2
	})
	// ann's task fills the core for 6 s, and then that of the other user for 4 s.
	b.visit(ran(t, "platform: {hosts: [{name: h, speed: 1}]}\nbroker: fcfs\nworkload: {tasks: [{id: a, work: 6, user: ann}, {id: b, work: 4, user: "+quoted("z"+nasty)+"}]}"), func() {
		at = b.plot()
		for across, want := range map[float64]string{0.1: "119,170,221", 0.9: "238,136,102"} { // #77aadd and #ee8866
			x, y := at(across, 0.5)
			b.expect(fmt.Sprintf(`{ const canvas = document.querySelector("canvas"), corner = canvas.getBoundingClientRect();
				const copy = new OffscreenCanvas(1, 1).getContext("2d"); // Chromium warns if one canvas is read often
				copy.drawImage(canvas, Math.round(corner.left - %g), Math.round(corner.top - %g));
				copy.getImageData(0, 0, 1, 1).data.join() }`, x, y), want)
		}
		mouse(chromedp.MouseMoved, 0.9, 0.5)
		b.expect("("+tooltip+`).split(", ").at(-1)`, "user z"+nasty)
	})
	// Each of 100 cores is busy throughout.
	b.visit(ran(t, "platform: {hosts: [{name: h, cores: 100}]}\nworkload: bag:tasks=17000,distribution=constant,work=1Gf"), func() {
		at = b.plot()
		mouse(chromedp.MouseMoved, 0.5, 0.5)
		b.expect("("+tooltip+`).split("\n").at(-1)`, "task: 100% of the time")
	})
	b.visit(nastySweep(t), func() {
		b.do(chromedp.Evaluate[chromedp.Void](`document.querySelector(".run-number").select()`), chromedp.SendKeys(chromedp.CSS(".run-number"), "5"))
		b.expect(`document.querySelector(".repeat").textContent.split(" ").slice(-2).join(" ")`, "--run 5")
	})
}
