package dot

import (
	"bytes"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/gridloom/gridloom/internal/input"
)

// A token is a word, a string, a comment or one sign.
type token struct {
	text         []byte
	offset, line int
}

func (t token) isComment() bool {
	return t.text[0] == '#' || t.text[0] == '/' && len(t.text) > 1
}

// isName is true of keywords too.
func (t token) isName() bool {
	return t.text[0] == '"' || t.text[0] == '<' || isInWord(t.text[len(t.text)-1])
}

func (t token) is(keyword string) bool { return bytes.EqualFold(t.text, []byte(keyword)) }

// tokens splits text just far enough to tell what gonum's parser does not: the lines of names.
func tokens(text []byte) iter.Seq[token] {
	return func(yield func(token) bool) {
		for offset, line := 0, 1; offset < len(text); {
			t := token{text[offset : offset+tokenLength(text[offset:])], offset, line}
			if t.text[0] > ' ' && !yield(t) {
				return
			}
			offset, line = offset+len(t.text), line+bytes.Count(t.text, []byte{'\n'})
		}
	}
}

func tokenLength(text []byte) int {
	switch {
	case text[0] == '#' || bytes.HasPrefix(text, []byte("//")):
		comment, _, _ := bytes.Cut(text, []byte{'\n'})
		return len(comment)
	case bytes.HasPrefix(text, []byte("/*")):
		if end := bytes.Index(text[2:], []byte("*/")); end >= 0 {
			return end + len("/**/")
		}
		return len(text)
	case text[0] == '"':
		return stringLength(text)
	case text[0] == '<':
		return htmlLength(text)
	case bytes.HasPrefix(text, []byte("--")):
		return 2
	case text[0] != '-' && !isInWord(text[0]):
		return 1
	}
	n := 1
	for n < len(text) && isInWord(text[n]) {
		n++
	}
	return n
}

func isInWord(c byte) bool {
	return c >= 0x80 || c == '_' || c == '.' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

func stringLength(text []byte) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

func htmlLength(text []byte) int {
	depth := 0
	for i, c := range text {
		switch c {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// splits reports whether DOT takes a word as two, as it does 1e9, 2nd and a.1.
func splits(word []byte) bool {
	if word = bytes.TrimPrefix(word, []byte("-")); len(word) == 0 || !isInWord(word[0]) {
		return false
	}
	points := bytes.Count(word, []byte("."))
	if word[0] > '9' {
		return points > 0
	}
	return points > 1 || len(bytes.Trim(word, ".0123456789")) > 0
}

// prepare returns the file's text for the parser, with its comments blanked, and its names.
// It enforces the limits, as the parser recurses on subgraphs and on chains of edges.
func prepare(file *input.File) (text []byte, names trail, err error) {
	const deepest, longestChain = 100, 100_000
	text = bytes.Clone(file.Text)
	chains := []int{0} // the edges in a row so far, at each depth
	sinceArrow := 0
	for t := range tokens(file.Text) {
		chain := &chains[len(chains)-1]
		switch c := t.text[0]; {
		case bytes.HasPrefix(t.text, []byte("/*")) && !bytes.HasSuffix(t.text[2:], []byte("*/")):
			return nil, nil, file.At(t.line).Errorf("the comment has no end; the file may be truncated")
		case t.isComment():
			blank(text[t.offset:][:len(t.text)])
		case bytes.ContainsRune(t.text, utf8.RuneError):
			return nil, nil, file.At(t.line).Locate(input.CheckText(string(t.text)))
		case splits(t.text):
			return nil, nil, file.At(t.line).Errorf("%.40q must be in quotes, or DOT takes it as two words", t.text)
		case c == '{':
			if chains = append(chains, 0); len(chains) > deepest {
				return nil, nil, file.At(t.line).Errorf("subgraphs are nested more than %d deep", deepest)
			}
		case c == '}':
			chains, sinceArrow = chains[:max(1, len(chains)-1)], 0
		case c == '>' || t.is("--"):
			*chain, sinceArrow = *chain+1, 0
			if *chain > longestChain {
				return nil, nil, file.At(t.line).Errorf("one statement chains more than %d edges; split it", longestChain)
			}
		case c == ':' || t.is("subgraph"):
			sinceArrow = min(sinceArrow, 0) // the next name belongs to the same end of an edge
		case t.isName():
			names, sinceArrow = append(names, t), sinceArrow+1
			if sinceArrow > 1 {
				*chain = 0
			}
		case c == ';':
			*chain = 0
		}
	}
	return text, names, nil
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// A trail is the names of a file that a walk of its syntax tree has yet to meet.
type trail []token

// lineOf moves past the next mention of a name.
func (t *trail) lineOf(id string) (line int) {
	for len(*t) > 0 && id != "" {
		next := (*t)[0]
		*t = (*t)[1:]
		if strings.ReplaceAll(string(next.text), "\\\n", "") == id {
			return next.line
		}
	}
	return 1
}

func (t *trail) nextLine() int {
	if len(*t) == 0 {
		return 1
	}
	return (*t)[0].line
}
