package scaffold

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/base/version"
	"github.com/gridloom/gridloom/internal/input"
)

// A source is the Gridloom that a new module builds on.
type source struct {
	dir          string
	goMod, goSum []byte
	version, sum string // if Go downloaded it
}

var moduleLine = lazy.Regexp(`(?m)^module ` + regexp.QuoteMeta(version.Module) + `\r?$`)

// moduleFiles returns go.mod and go.sum. They begin as Gridloom's own, so that the
// module builds at once, with the same versions of everything. A downloaded Gridloom
// is required by its version, so that the module builds on other machines too.
func (s source) moduleFiles(name string) map[string][]byte {
	// A bare name could be that of a standard package, such as sort.
	mod, sums := moduleLine().ReplaceAllLiteral(s.goMod, []byte("module example.com/"+name)), s.goSum
	if s.sum == "" {
		mod = fmt.Appendf(mod, "\nrequire %[1]s v0.0.0\n\nreplace %[1]s => %s\n", version.Module, strconv.Quote(s.dir))
	} else {
		mod = fmt.Appendf(mod, "\nrequire %s %s\n", version.Module, s.version)
		sums = fmt.Appendf(sums, "%[1]s %[2]s %[3]s\n%[1]s %[2]s/go.mod %[4]s\n", version.Module, s.version, s.sum, goModSum(s.goMod))
	}
	return map[string][]byte{"go.mod": mod, "go.sum": sums}
}

// goModSum returns the checksum that go.sum has for a go.mod: the hash of a listing of that one file.
func goModSum(goMod []byte) string {
	hash := sha256.Sum256(fmt.Appendf(nil, "%x  go.mod\n", sha256.Sum256(goMod)))
	return "h1:" + base64.StdEncoding.EncodeToString(hash[:])
}

// findSource takes the given folder. Without one it looks for the source of this very
// program: in Go's module cache, where it was built, or where an archive or a wheel has put it.
// The working folder comes last, as it may have another version.
func findSource(given string) (source, error) {
	if given != "" {
		if s, found := sourceAbove(given); found {
			return s, nil
		}
		return source{}, input.Position{File: given}.Errorf("Gridloom's source is not here; give --source a clone or an unpacked archive")
	}
	if s, found := downloaded(); found {
		return s, nil
	}
	_, thisFile, _, _ := runtime.Caller(0) // not absolute under -trimpath
	executable, _ := os.Executable()       // one guess fewer, if it fails
	executable, _ = filepath.EvalSymlinks(executable)
	working, _ := os.Getwd()
	for _, start := range []string{thisFile, shippedWith(executable), working} {
		if s, found := sourceAbove(start); found && filepath.IsAbs(start) {
			return s, nil
		}
	}
	return source{}, input.Position{}.Errorf("cannot find Gridloom's source, which the new module builds on; give --source a clone or an unpacked archive")
}

// shippedWith returns the folder in which a wheel has the source. An archive has it in the folder above.
func shippedWith(executable string) string { return filepath.Join(filepath.Dir(executable), "source") }

// downloaded finds the source of a program that go install fetched.
func downloaded() (s source, found bool) {
	recorded, sum := version.Recorded()
	if sum == "" {
		return s, false
	}
	cache, err := exec.Command("go", "env", "GOMODCACHE").Output()
	if err != nil {
		return s, false
	}
	s, found = sourceIn(filepath.Join(strings.TrimSpace(string(cache)), version.Module+"@"+recorded))
	s.version, s.sum = recorded, sum
	return s, found
}

func sourceAbove(start string) (source, bool) {
	for dir, _ := filepath.Abs(start); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if s, found := sourceIn(dir); found {
			return s, true
		}
	}
	return source{}, false
}

func sourceIn(dir string) (source, bool) {
	goMod, _ := os.ReadFile(filepath.Join(dir, "go.mod")) // most folders have none
	goSum, err := os.ReadFile(filepath.Join(dir, "go.sum"))
	return source{dir: dir, goMod: goMod, goSum: goSum}, err == nil && moduleLine().Match(goMod)
}
