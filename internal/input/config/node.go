// Package config is settings as a tree that remembers where each came from: a
// scenario file, a flag or a CSV row. A [Schema] decodes such a tree into a
// struct, and blames the right line when it cannot.
package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
)

// A Kind is the shape of a node.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// A Node is a value. Nodes are never changed once built, so trees can share them.
type Node struct {
	At      input.Position
	Kind    Kind
	Text    string  // of a Scalar
	Items   []*Node // of a List
	Entries []Entry // of a Map, in the order written
}

// An Entry is a key of a map and its value.
type Entry struct {
	Key   string
	At    input.Position
	Value *Node
}

// NewScalar returns a node of plain text.
func NewScalar(text string, at input.Position) *Node { return &Node{At: at, Kind: Scalar, Text: text} }

// Get returns the value of a map's key, or nil. The node may be nil, or no map.
func (n *Node) Get(key string) *Node {
	if i := n.find(key); i >= 0 {
		return n.Entries[i].Value
	}
	return nil
}

func (n *Node) find(key string) int {
	if n == nil {
		return -1
	}
	return slices.IndexFunc(n.Entries, func(e Entry) bool { return e.Key == key })
}

// Without returns a map less the given keys.
func (n *Node) Without(keys ...string) *Node {
	changed := *n
	changed.Entries = slices.DeleteFunc(slices.Clone(n.Entries), func(e Entry) bool { return slices.Contains(keys, e.Key) })
	return &changed
}

// With returns a map in which key has the value, or is gone if that is Null.
func (n *Node) With(key string, value *Node) *Node {
	if value.Kind == Null {
		return n.Without(key)
	}
	changed := *n
	changed.Entries = append(make([]Entry, 0, len(n.Entries)+1), n.Entries...)
	if i := n.find(key); i >= 0 {
		changed.Entries[i] = Entry{key, value.At, value}
	} else {
		changed.Entries = append(changed.Entries, Entry{key, value.At, value})
	}
	return &changed
}

// WithPath returns a tree in which the path has the value. Missing maps on the way
// are made. An item of a list goes by its index from 0, or by its id or name.
func (n *Node) WithPath(path []string, value *Node) (*Node, error) {
	if len(path) == 0 {
		return value, nil
	} else if len(path) > mostNesting {
		return nil, value.At.Locate(errTooDeep)
	}
	if n == nil || n.Kind == Null {
		n = &Node{At: value.At, Kind: Map}
	}
	switch n.Kind {
	case Map:
		child, err := n.Get(path[0]).WithPath(path[1:], value)
		if err != nil {
			return nil, err
		}
		return n.With(path[0], child), nil
	case List:
		i := n.findItem(path[0])
		if i < 0 {
			return nil, value.At.Errorf("%w (an index below %d picks an item too)", input.Unknown("item", path[0], n.itemNames()), len(n.Items))
		}
		changed := *n
		changed.Items = slices.Clone(n.Items)
		var err error
		changed.Items[i], err = n.Items[i].WithPath(path[1:], value)
		return &changed, err
	default:
		return nil, value.At.Errorf("cannot set %q inside the plain value %q", path[0], n.Text)
	}
}

func (n *Node) findItem(name string) int {
	if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(n.Items) {
		return i
	}
	return slices.IndexFunc(n.Items, func(item *Node) bool {
		return slices.ContainsFunc(item.Entries, func(e Entry) bool { return e.isName() && e.Value.Text == name })
	})
}

func (n *Node) itemNames() (names []string) {
	for _, item := range n.Items {
		for _, e := range item.Entries {
			if e.isName() {
				names = append(names, e.Value.Text)
			}
		}
	}
	return names
}

// isName reports whether a path may call an item of a list by this entry.
func (e Entry) isName() bool { return e.Key == "id" || e.Key == "name" }

// String returns the node on one line, as [ParseValue] reads it.
func (n *Node) String() string {
	if n.Kind == Scalar && n.Text != "null" && n.Text == strings.TrimSpace(n.Text) && strings.IndexAny(n.Text, `[{"'`) != 0 && n.Text != "" {
		return n.Text
	}
	return string(n.appendFlow(make([]byte, 0, n.flowLength())))
}

// flowLength is enough room for appendFlow, unless many texts need quotes. To grow the text of a long list would take five times that.
func (n *Node) flowLength() int {
	const marks = len(`"", `)
	length := len(n.Text) + marks
	for _, item := range n.Items {
		length += item.flowLength()
	}
	for _, e := range n.Entries {
		length += len(e.Key) + len(": ") + e.Value.flowLength()
	}
	return length
}

func (n *Node) appendFlow(text []byte) []byte {
	switch n.Kind {
	case Scalar:
		return appendText(text, n.Text)
	case List:
		text = append(text, '[')
		for i, item := range n.Items {
			if i > 0 {
				text = append(text, ", "...)
			}
			text = item.appendFlow(text)
		}
		return append(text, ']')
	case Map:
		text = append(text, '{')
		for i, e := range n.Entries {
			if i > 0 {
				text = append(text, ", "...)
			}
			text = e.Value.appendFlow(append(appendText(text, e.Key), ": "...))
		}
		return append(text, '}')
	default:
		return append(text, "null"...)
	}
}

func appendText(text []byte, s string) []byte {
	plain := s != "" && s != "-" && !strings.EqualFold(s, "null") && !strings.ContainsFunc(s, func(r rune) bool {
		return (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z') && !strings.ContainsRune("._-+/", r)
	})
	if plain {
		return append(text, s...)
	}
	return strconv.AppendQuote(text, s)
}
