// Package browser drives headless Chromium, for the tests of reports and of the page of `simrun serve`.
package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// patience is what a very busy machine needs to start a browser, or to run a small sweep.
const patience = 2 * time.Minute

// A Tab is a browser with a profile of its own, and all that it has done but show a page.
type Tab struct {
	*testing.T
	ctx context.Context

	lock      sync.Mutex
	incidents []string
}

// NewTab skips the test if there is no Chromium, unless GRIDLOOM_NEED_CHROMIUM is set.
func NewTab(t *testing.T) *Tab {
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
	ctx, stopClock := context.WithTimeout(context.Background(), 4*patience)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stopBrowser(); stopClock() })
	b := &Tab{T: t, ctx: ctx}
	if err := chromedp.Listen(ctx, b.note); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *Tab) note(event any) {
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

// Incidents returns those since the last call: "request URL", "log TEXT", exceptions, uses of the console, and alerts.
func (b *Tab) Incidents() (incidents []string) {
	b.lock.Lock()
	defer b.lock.Unlock()
	incidents, b.incidents = b.incidents, nil
	return incidents
}

// Do ends the test if an action fails.
func (b *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

// Evaluate returns the value of some JavaScript, or of the promise that it gives.
func Evaluate[T any](b *Tab, expression string) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		b.Fatalf("%s: %v", expression, err)
	}
	return value
}

// Expect waits for some JavaScript to give a text that begins with want. Meanwhile it may throw.
func (b *Tab) Expect(expression, want string) {
	b.Helper()
	b.await(expression, want, strings.HasPrefix)
}

// ExpectText waits until an element that matches a CSS selector shows a text.
func (b *Tab) ExpectText(selector, want string) {
	b.Helper()
	b.await(fmt.Sprintf(`[...document.querySelectorAll(%q)].map((element) => element.innerText ?? element.textContent).join("\n")`, selector), want, strings.Contains)
}

func (b *Tab) await(expression, want string, matches func(got, want string) bool) {
	b.Helper()
	for deadline := time.Now().Add(patience / 2); ; time.Sleep(20 * time.Millisecond) {
		got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](expression))
		if err == nil && matches(got, want) {
			return
		} else if time.Now().After(deadline) {
			b.Fatalf("%s is %q (error: %v), want %q", expression, got, err, want)
		}
	}
}
