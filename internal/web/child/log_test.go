package child_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gridloom/gridloom/internal/web/child"
)

func causeOf(said string, piece int) (string, bool) {
	var log child.Log
	for part := range slices.Chunk([]byte(said), piece) {
		_, _ = log.Write(part)
	}
	return log.Cause(nil)
}

func TestCause(t *testing.T) {
	stack := strings.Repeat("main.recurse()\n", 2000)
	for said, want := range map[string]string{
		"warning: x\nsimrun: a.yaml:1: bad\n    more\n":                  "a.yaml:1: bad\n    more",
		"runtime: too deep\nfatal error: stack overflow\n\n" + stack:     "stack overflow",
		"panic: oops\n" + stack + "simrun: cannot record that it failed": "cannot record that it failed",
		"hello\ngoodbye\n": "the program ended (<nil>) goodbye",
	} {
		for _, piece := range []int{7, 1 << 20} {
			if cause, reported := causeOf(said, piece); cause != want || reported != strings.Contains(said, "simrun: ") {
				t.Errorf("in pieces of %d, %.60q gives %q, %v; want %q", piece, said, cause, reported, want)
			}
		}
	}
}

func FuzzCause(f *testing.F) {
	for _, seed := range []string{"", "\n", "simrun: ", "simrun: \xff\n", "panic: \xff\n", "fatal error: \n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, said string) {
		if cause, _ := causeOf(said, 3); cause == "" || !utf8.ValidString(cause) {
			t.Errorf("%q gives %q", said, cause)
		}
	})
}
