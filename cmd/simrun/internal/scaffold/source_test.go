package scaffold

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gridloom/gridloom/internal/base/version"
	"github.com/gridloom/gridloom/internal/input"
)

func TestGoModSumIsGos(t *testing.T) {
	// The go.mod of github.com/google/uuid v1.6.0, and what Go's checksum database has for it.
	const want = "h1:TIyPZe4MgqvfeYDBFedMoGGpEw/LqOeaOT+nhxU+yHo="
	if got := goModSum([]byte("module github.com/google/uuid\n")); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyAFolderIsReplacedIn(t *testing.T) {
	s := source{dir: filepath.Join(t.TempDir(), "a b"), goMod: []byte("module " + version.Module + "\n")}
	if mod := string(s.moduleFiles("x")["go.mod"]); !strings.Contains(mod, "=> "+strconv.Quote(s.dir)) {
		t.Errorf("from a folder, got:\n%s", mod)
	}
	s.version, s.sum = "v1.2.3", "h1:zip"
	files := s.moduleFiles("x")
	if mod := string(files["go.mod"]); mod != "module example.com/x\n\nrequire "+version.Module+" v1.2.3\n" {
		t.Errorf("from a download, got:\n%s", mod)
	}
	if sums := string(files["go.sum"]); !strings.Contains(sums, " v1.2.3 h1:zip\n") || !strings.Contains(sums, " v1.2.3/go.mod "+goModSum(s.goMod)) {
		t.Errorf("from a download, got:\n%s", sums)
	}
}

func TestTheSourceOfAnArchiveOrAWheelIsFound(t *testing.T) {
	for install, folder := range map[string]string{"archive": ".", "wheel": "source"} {
		top := t.TempDir()
		want := filepath.Join(top, folder)
		files := fstest.MapFS{"go.mod": {Data: []byte("module " + version.Module + "\n")}, "go.sum": {}}
		if err := os.CopyFS(want, files); err != nil {
			t.Fatal(err)
		}
		if s, found := sourceAbove(shippedWith(filepath.Join(top, "simrun"))); !found || s.dir != want {
			t.Errorf("%s: got %q, %t; want %q", install, s.dir, found, want)
		}
	}
}

func TestARefusalLeavesNothing(t *testing.T) {
	for want, broker := range map[string]Project{
		"planner":     {Name: "x", Kind: "planer"},
		"is not here": {Name: "x", Kind: "online", Source: t.TempDir()},
	} {
		dir := filepath.Join(t.TempDir(), "x")
		if err := broker.Write(dir); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", broker, err, want)
		}
		if _, err := os.Stat(dir); err == nil {
			t.Errorf("%+v left its folder", broker)
		}
	}
}
