package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input"
)

// mostNesting is far above that of any real scenario.
const mostNesting = 100

var errTooDeep = fmt.Errorf("values are nested more than %d deep", mostNesting)

// Parse reads a file of YAML or JSON.
func Parse(file *input.File) (*Node, error) {
	node, err := ParseJSON(file) // much faster, on a large file
	if err == nil || errors.Is(err, errTooDeep) {
		return node, err
	}
	if node = parsePlain(file.Text, file.At); node != nil {
		return node, nil
	}
	return parseYAML(file.Text, file.At)
}

// ParseValue reads the value of a flag or a cell: plain text, unless it is null,
// quoted, or a YAML list or map in brackets.
func ParseValue(text string, at input.Position) (*Node, error) {
	switch text = strings.TrimSpace(text); {
	case text == "null":
		return &Node{At: at}, nil
	case strings.IndexAny(text, `[{"'`) == 0:
		return parseYAML([]byte(text), func(int) input.Position { return at })
	default:
		return NewScalar(text, at), nil
	}
}

func parseYAML(text []byte, at func(line int) input.Position) (node *Node, err error) {
	defer func() {
		if recover() != nil { // the library's, on some malformed texts
			node, err = nil, at(0).Errorf("this is not valid YAML")
		}
	}()
	if !utf8.Valid(text) { // the library would refuse it even in a comment
		text = bytes.ToValidUTF8(text, []byte("\ufffd"))
	}
	if bad := bytes.IndexFunc(text, isUnprintable); bad >= 0 { // the library would give no line
		r, _ := utf8.DecodeRune(text[bad:])
		return nil, at(1+bytes.Count(text[:bad], []byte{'\n'})).Errorf("not valid YAML: it cannot hold the character %U", r)
	}
	if found := version12().Find(text); found != nil { // the library takes only 1.1, which differs in types that we do not use
		text = bytes.Clone(text)
		text[len(found)-1] = '1'
	}
	limit := loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
		if depth > mostNesting {
			return errTooDeep
		}
		return nil
	})
	loader, err := yaml.NewLoader(bytes.NewReader(text), yaml.WithPlugin(loaderlimits.New(limit)))
	for err == nil {
		var document yaml.Node
		if err = loader.Load(&document); err != nil || isEmpty(document.Content[0]) {
			continue
		} else if node != nil {
			return nil, at(document.Content[0].Line).Errorf("a second YAML document begins here; keep one in a file")
		}
		c := converter{at: at, anchors: map[*yaml.Node]anchor{}}
		if node, err = c.convert(document.Content[0], 0); err != nil {
			return nil, err
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return nil, explain(err, text, at)
	case node == nil:
		return &Node{At: at(1)}, nil
	}
	return node, nil
}

func isUnprintable(r rune) bool {
	return r < ' ' && r != '\n' && r != '\t' && r != '\r' || r >= 0x7f && r < 0xa0 && r != 0x85 || r == 0xfffe || r == 0xffff
}

var (
	version12     = lazy.Regexp(`^(\s*#.*\n)*\s*%YAML +1\.2`)
	indentedByTab = lazy.Regexp(`^ *\t`)
)

// explain places a syntax error, and names the usual slips.
func explain(err error, text []byte, at func(line int) input.Position) error {
	syntax, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return at(0).Errorf("not valid YAML: %w", err)
	}
	line, cause, lines := syntax.Mark.Line, syntax.Message, 0
	var previous, culprit []byte
	for text := range bytes.Lines(text) {
		if lines++; lines == line {
			culprit = text
		} else if lines == line-1 {
			previous = text
		}
	}
	switch begun := syntax.ContextMark.Line; {
	case strings.Contains(cause, errTooDeep.Error()):
		return at(line).Locate(errTooDeep)
	case strings.Contains(cause, "anchor") || strings.Contains(syntax.ContextMsg, "alias"):
		cause += "; put a value that starts with * in quotes"
	case bytes.Contains(culprit, []byte("\u00a0")) || bytes.Contains(previous, []byte("\u00a0")):
		cause += "; this line or the one above has a no-break space, which must be a plain one"
	case bytes.HasPrefix(bytes.TrimSpace(culprit), []byte("//")) || bytes.HasPrefix(bytes.TrimSpace(previous), []byte("//")):
		cause += "; a comment begins with #, not //"
	case bytes.HasPrefix(culprit, []byte("```")):
		cause = "remove the Markdown fence"
	case indentedByTab().Match(culprit) && !strings.Contains(syntax.ContextMsg, "flow"): // in brackets, as in JSON, tabs are fine
		cause = "the line is indented with a tab; use spaces"
	case strings.Contains(cause, "<document start>"):
		cause = "text follows the end of the document"
	case strings.Contains(cause, "expected ':'") && begun > 0:
		line, cause = begun, "expected a key, a colon and a space"
	case strings.Contains(cause, "mapping values are not allowed"):
		cause = "a key cannot begin here; line it up with the keys above, or put a value that has a colon and a space in quotes"
	case strings.Contains(cause, "did not find expected") && strings.Contains(syntax.ContextMsg, "block"):
		cause += "; is the line indented like the others of its level?"
	case begun > 0 && begun < line && !strings.Contains(syntax.ContextMsg, "block"): // a bracket or quote was left open
		line, cause = begun, fmt.Sprintf("%s, by line %d", cause, min(line, lines))
	}
	return at(min(line, lines)).Errorf("not valid YAML: %s", cause)
}
