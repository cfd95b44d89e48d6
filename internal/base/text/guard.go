package text

import (
	"fmt"
	"io"
	"unicode/utf8"
)

// Guard returns a writer that passes on lines and tabs, and writes all else that
// [Printable] escapes as \uXXXX. JSON that goes through it keeps its meaning.
// It holds back a character that is not yet whole, so end with a newline.
func Guard(w io.Writer) io.Writer { return &guard{w: w} }

type guard struct {
	w             io.Writer
	partial, safe []byte
}

func (g *guard) Write(p []byte) (int, error) {
	g.partial = append(g.partial, p...)
	rest := g.partial
	for g.safe = g.safe[:0]; len(rest) > 0; {
		if b := rest[0]; b >= ' ' && b <= '~' || b == '\n' || b == '\t' {
			g.safe, rest = append(g.safe, b), rest[1:]
			continue
		} else if !utf8.FullRune(rest) {
			break
		}
		r, size := utf8.DecodeRune(rest)
		rest = rest[size:]
		if isHarmful(r) {
			g.safe = fmt.Appendf(g.safe, `\u%04x`, r)
		} else {
			g.safe = utf8.AppendRune(g.safe, r) // a stray byte becomes U+FFFD
		}
	}
	g.partial = append(g.partial[:0], rest...)
	if _, err := g.w.Write(g.safe); err != nil {
		return 0, err
	}
	return len(p), nil
}
