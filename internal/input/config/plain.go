package config

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gridloom/gridloom/internal/input"
)

// A plainReader reads the YAML that long lists are written in, without the library's tree, which takes
// several times the memory of ours. It knows maps and lists, by indent or in brackets, comments, and values
// of one line without escapes. It gives up at anything else, and at every slip, so all errors are the library's.
//
// Each method that returns a node returns nil to give up.
type plainReader struct {
	text            string
	next            int // an offset in text
	line, lineStart int
	at              func(line int) input.Position
	indent          int     // of the block around the brackets that are open
	entries         []Entry // of the maps that are open
}

// parsePlain returns the tree that parseYAML would, or nil.
func parsePlain(text []byte, at func(line int) input.Position) *Node {
	r := plainReader{text: string(text), line: 1, indent: -1, at: at}
	if strings.ContainsFunc(r.text, isSpecial) || strings.Count(r.text, "\r") != strings.Count(r.text, "\r\n") {
		return nil
	}
	r.skipLines()
	if r.column() == 0 && strings.HasPrefix(r.text[r.next:], "---") {
		r.next += len("---")
		if !r.endLine() {
			return nil
		}
	}
	node := r.block(0)
	if r.next == len(r.text) {
		return node
	}
	return nil
}

// isSpecial finds tabs, further line breaks, byte-order marks, and what is no valid text.
func isSpecial(c rune) bool {
	return isUnprintable(c) || c == '\t' || c == 0x85 || c == 0x2028 || c == 0x2029 || c == 0xfeff || c == utf8.RuneError
}

// peek returns a byte so far ahead. The text ends as a line does.
func (r *plainReader) peek(ahead int) byte {
	if i := r.next + ahead; i < len(r.text) && r.text[i] != '\r' {
		return r.text[i]
	}
	return '\n'
}

// column is -1 at the end of the text, which so closes every block.
func (r *plainReader) column() int {
	if r.next == len(r.text) {
		return -1
	}
	return r.next - r.lineStart
}

// isAt reports whether the next byte is a mark that stands before a space or the line's end.
func (r *plainReader) isAt(mark byte) bool {
	return r.peek(0) == mark && (r.peek(1) == ' ' || r.peek(1) == '\n')
}

// isAtLineEnd passes spaces, and reports whether at most a comment is left of the line.
func (r *plainReader) isAtLineEnd() bool {
	for r.peek(0) == ' ' {
		r.next++
	}
	return r.peek(0) == '\n' || r.peek(0) == '#' && (r.column() == 0 || r.text[r.next-1] == ' ')
}

// skipLines passes spaces, comments and line breaks.
func (r *plainReader) skipLines() {
	for r.isAtLineEnd() {
		end := strings.IndexByte(r.text[r.next:], '\n')
		if end < 0 {
			r.next = len(r.text)
			return
		}
		r.next += end + 1
		r.line, r.lineStart = r.line+1, r.next
	}
}

// endLine goes on to the next line that has content, unless this one has more.
func (r *plainReader) endLine() bool {
	ended := r.isAtLineEnd()
	r.skipLines()
	return ended
}

// block reads a value that begins a line or follows a dash.
func (r *plainReader) block(depth int) *Node {
	if depth >= mostNesting {
		return nil
	} else if r.isAt('-') {
		return r.blockList(depth)
	}
	start := r.next
	_, isKey := r.key(false)
	r.next = start
	if isKey {
		return r.blockMap(depth)
	}
	return r.restOfLine(depth)
}

func (r *plainReader) restOfLine(depth int) *Node {
	if node := r.inline(depth, false); node != nil && r.endLine() {
		return node
	}
	return nil
}

func (r *plainReader) blockList(depth int) *Node {
	node, indent := &Node{At: r.at(r.line), Kind: List}, r.column()
	for r.column() == indent && r.isAt('-') {
		r.indent = indent
		r.next++
		if r.endLine() && r.column() <= indent {
			return nil
		}
		item := r.block(depth + 1)
		if item == nil || r.column() > indent {
			return nil
		}
		node.Items = append(node.Items, item)
	}
	return node
}

func (r *plainReader) blockMap(depth int) *Node {
	at, indent, first := r.at(r.line), r.column(), len(r.entries)
	for r.column() == indent {
		r.indent = indent
		e, isKey := r.key(false)
		switch {
		case !isKey:
		case !r.endLine():
			e.Value = r.restOfLine(depth + 1)
		case r.column() > indent || r.column() == indent && r.isAt('-'):
			e.Value = r.block(depth + 1)
		}
		if e.Value == nil || r.column() > indent {
			return nil
		}
		r.entries = append(r.entries, e)
	}
	return r.closeMap(at, first)
}

// closeMap makes a map of the entries from the first on, unless a key is given twice.
func (r *plainReader) closeMap(at input.Position, first int) *Node {
	node, taken := &Node{At: at, Kind: Map, Entries: slices.Clone(r.entries[first:])}, map[string]bool{}
	r.entries = r.entries[:first]
	for _, e := range node.Entries {
		if taken[e.Key] {
			return nil
		}
		taken[e.Key] = true
	}
	return node
}

// key reads a key and its colon.
func (r *plainReader) key(inBrackets bool) (e Entry, found bool) {
	const longest = 1000 // YAML allows 1,024 characters
	text, kind, found := r.scalar(inBrackets)
	if !found || kind == Null || len(text) > longest || text == "<<" || !r.isAt(':') {
		return e, false
	}
	r.next++
	return Entry{Key: text, At: r.at(r.line)}, true
}

// inline reads a scalar, or a list or map in brackets.
func (r *plainReader) inline(depth int, inBrackets bool) *Node {
	at := r.at(r.line)
	switch {
	case depth >= mostNesting || r.column() <= r.indent:
		return nil
	case r.peek(0) == '[':
		return r.bracketedList(at, depth)
	case r.peek(0) == '{':
		return r.bracketedMap(at, depth)
	}
	if text, kind, found := r.scalar(inBrackets); found {
		return &Node{At: at, Kind: kind, Text: text}
	}
	return nil
}

func (r *plainReader) bracketedList(at input.Position, depth int) *Node {
	node := &Node{At: at, Kind: List}
	for r.next++; !r.closes(']'); {
		if r.peek(-1) == ',' && r.peek(0) == '0' && isDigit(r.peek(1)) { // perhaps 1,000
			return nil
		}
		item := r.inline(depth+1, true)
		if item == nil || !r.endItem(']') {
			return nil
		}
		node.Items = append(node.Items, item)
	}
	return node
}

func (r *plainReader) bracketedMap(at input.Position, depth int) *Node {
	first := len(r.entries)
	for r.next++; !r.closes('}'); {
		isIndented := r.column() > r.indent
		e, isKey := r.key(true)
		if !isKey || !isIndented {
			return nil
		}
		r.skipLines()
		if e.Value = r.inline(depth+1, true); e.Value == nil || !r.endItem('}') {
			return nil
		}
		r.entries = append(r.entries, e)
	}
	return r.closeMap(at, first)
}

// closes passes the bracket if it comes next.
func (r *plainReader) closes(bracket byte) bool {
	r.skipLines()
	if r.peek(0) != bracket {
		return false
	}
	r.next++
	return true
}

// endItem passes a comma, and reports whether that or the closing bracket came next.
func (r *plainReader) endItem(bracket byte) bool { return r.closes(',') || r.peek(0) == bracket }

func (r *plainReader) scalar(inBrackets bool) (text string, kind Kind, found bool) {
	if quote := r.peek(0); quote == '"' || quote == '\'' {
		text, _, found = strings.Cut(r.text[r.next+1:], string(quote))
		if !found || strings.ContainsAny(text, "\\\n") {
			return "", Null, false
		}
		r.next += len(text) + 2
		return text, Scalar, true
	}
	switch text = r.bare(inBrackets); text {
	case "null", "Null", "NULL":
		return "", Null, true
	default:
		return text, Scalar, text != ""
	}
}

// bare reads text without quotes, up to the first byte that YAML might give a meaning.
func (r *plainReader) bare(inBrackets bool) string {
	start, end := r.next, r.next
	isPath := strings.HasPrefix(r.text[start:], "./") || strings.HasPrefix(r.text[start:], "../")
	if c := r.peek(0); !isWordByte(c) && !isPath && (c != '-' && c != '/' && c != '.' || !isWordByte(r.peek(1))) {
		return ""
	}
	for ; ; r.next++ {
		switch c := r.peek(0); {
		case c == ' ':
		case isWordByte(c), strings.IndexByte(".-+/=|()@%", c) >= 0, c == ':' && isWordByte(r.peek(1)), c == ',' && !inBrackets:
			end = r.next + 1
		default:
			r.next = end
			return r.text[start:end]
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= utf8.RuneSelf
}
