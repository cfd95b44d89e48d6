package text_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/base/text"
)

func TestPrintable(t *testing.T) {
	for name, want := range map[string]string{
		"Plzeň 東京 עברית \ufffd":       "Plzeň 東京 עברית \ufffd",
		"a\x1b[2J\r\n\t\x7f":          `a\x1b[2J\r\n\t\x7f`,
		"\u009b2J":                    `\u009b2J`,
		"\x9b2J \xff":                 `\x9b2J \xff`,
		"a\u202eb\u2066c\u200f\u061c": `a\u202eb\u2066c\u200f\u061c`,
		"a\u2028b\u2029":              `a\u2028b\u2029`,
	} {
		if got := text.Printable(name); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestGuardKeepsTheMeaningOfJSON(t *testing.T) {
	const name = "ň\u009b\u202e\x7f🙂"
	encoded, _ := json.Marshal(name)
	for size := 1; size <= len(encoded); size++ { // so that writes end inside characters
		var out strings.Builder
		w := text.Guard(&out)
		for at := 0; at < len(encoded); at += size {
			if _, err := w.Write(encoded[at:min(at+size, len(encoded))]); err != nil {
				t.Fatal(err)
			}
		}
		var decoded string
		if err := json.Unmarshal([]byte(out.String()), &decoded); err != nil || decoded != name || out.String() != `"ň\u009b\u202e\u007f🙂"` {
			t.Errorf("in writes of %d: %q, %v", size, out.String(), err)
		}
	}
}
