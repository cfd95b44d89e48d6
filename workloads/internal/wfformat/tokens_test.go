package wfformat

import (
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

func scan(json string) *scanner {
	return &scanner{file: &input.File{Text: []byte(json)}, json: []byte(json), line: 1}
}

// matchesDecoder checks that the scanner accepts what the library does, and reads the same from it.
func matchesDecoder(t interface{ Fatalf(string, ...any) }, json string) {
	s := scan(json)
	s.skip(deepest)
	s.peek()
	valid := s.err == nil && s.offset == len(json)
	if err := checkSyntax(s.file); valid != (err == nil) && len(json) < 2*deepest {
		t.Fatalf("%q gives %v, but the decoder gives %v", json, s.err, err)
	} else if !valid {
		return
	} else if want := 1 + strings.Count(json, "\n"); s.line != want {
		t.Fatalf("%q ends on line %d, not %d", json, want, s.line)
	}
	switch s, value := scan(json), strings.TrimSpace(json); kindOf(s.peek()) {
	case text:
		if want, _ := jsontext.AppendUnquote(nil, value); string(s.unquote()) != string(want) {
			t.Fatalf("%q is not read as %q", json, want)
		}
	case number:
		if want, _ := strconv.ParseFloat(value, 64); s.number() != want {
			t.Fatalf("%q is not read as %v", json, want)
		}
	default:
	}
}

func TestScannerMatchesDecoder(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"{", "}", "[", "]", ",", ":", `"`, `"k":`, `"abcdefghi"`, "[1", "0", "-", "true", "nul", "null", " ", "\n", "         ", "\x00", `\`,
	})
	texts := rapid.OneOf(
		rapid.Map(rapid.SliceOfN(pieces, 0, 6), func(p []string) string { return strings.Join(p, "") }),
		rapid.StringMatching(`-?[0-9]{0,10}\.?[0-9]{0,10}([eE][-+]?[0-9]{0,3})?`),
		rapid.StringMatching(`"([ -~]|é|\\n|\\u00e9|\t){0,20}" {0,9}`),
	)
	proptest.Check(t, 5000, func(rt *rapid.T) { matchesDecoder(rt, texts.Draw(rt, "json")) })
}

func FuzzScanner(f *testing.F) {
	for _, seed := range []string{split, "-12.50e+3", `"caf\u00e9 au lait"          `} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, json string) { matchesDecoder(t, json) })
}
