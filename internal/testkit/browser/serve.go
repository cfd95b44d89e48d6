package browser

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/gridloom/gridloom/internal/base/version"
	"github.com/gridloom/gridloom/internal/testkit/thorough"
)

// Build returns the executable of a main package of this module, such as "cmd/simrun". It skips a test that is not thorough.
func Build(t *testing.T, pkg string) string {
	t.Helper()
	thorough.Only(t, "it builds a program, and drives a browser")
	program := filepath.Join(t.TempDir(), "simrun.exe")
	if said, err := exec.Command("go", "build", "-o", program, version.Module+"/"+pkg).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	return program
}

// A Server is `simrun serve` on a free port.
type Server struct {
	URL  string // with the token; a view's fragment may be appended
	Stop func() // which the end of the test calls too
}

// Serve has a program serve a folder.
func Serve(t *testing.T, program, dir string, flags ...string) (s Server) {
	t.Helper()
	command := exec.Command(program, append([]string{"serve", dir, "--port", "0", "--json"}, flags...)...)
	command.Stderr = os.Stderr
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	s.Stop = sync.OnceFunc(func() {
		if command.Process.Signal(os.Interrupt) != nil { // as on Windows
			_ = command.Process.Kill()
		}
		_ = command.Wait() // it was interrupted
	})
	t.Cleanup(s.Stop)
	var ready struct{ URL string }
	if err := json.NewDecoder(stdout).Decode(&ready); err != nil {
		t.Fatalf("serve printed no address: %v", err)
	}
	s.URL = ready.URL
	return s
}

// Open loads a view, such as "#/setup", anew, on a laptop's screen.
func (b *Tab) Open(s Server, view string) {
	b.Helper()
	b.Do(chromedp.EmulateViewport(1366, 768), chromedp.Navigate("about:blank"), chromedp.Navigate(s.URL+view))
}

// ExpectCalm fails the test if a name has become markup, or if the page has thrown, logged, or asked anyone
// but the servers. A server may have refused a request.
func (b *Tab) ExpectCalm(servers ...Server) {
	b.Helper()
	b.Expect(`String(document.querySelectorAll("img[src=x], [onerror]").length)`, "0")
	allowed := []string{"log Failed to load resource", "request data:", "request blob:"}
	for _, s := range servers {
		origin, _, _ := strings.Cut(s.URL, "?")
		allowed = append(allowed, "request "+origin)
	}
	for _, incident := range b.Incidents() {
		if !slices.ContainsFunc(allowed, func(prefix string) bool { return strings.HasPrefix(incident, prefix) }) {
			b.Errorf("in the browser: %s", incident)
		}
	}
}
