package config

import (
	"go.yaml.in/yaml/v4"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input"
)

// mostAliased bounds what a small file may grow into. A long text counts as several values.
const (
	mostAliased   = 10_000_000
	bytesPerValue = 32
)

// A converter turns the library's tree into ours, and lets go of it on the way.
type converter struct {
	at      func(line int) input.Position
	anchors map[*yaml.Node]anchor

	values, aliased int // so far: all with aliases expanded, and those that aliases have added
	deepest         int
}

type anchor struct {
	node         *Node
	size, height int
}

func (c *converter) convert(from *yaml.Node, depth int) (*Node, error) {
	if from.Anchor == "" {
		return c.value(from, depth)
	}
	values, deepest := c.values, c.deepest
	c.deepest = depth
	node, err := c.value(from, depth)
	c.anchors[from] = anchor{node, c.values - values, c.deepest - depth}
	c.deepest = max(c.deepest, deepest)
	return node, err
}

func (c *converter) value(from *yaml.Node, depth int) (node *Node, err error) {
	at := c.at(from.Line)
	c.values, c.deepest = c.values+1+len(from.Value)/bytesPerValue, max(c.deepest, depth)
	switch {
	case depth > mostNesting:
		return nil, at.Locate(errTooDeep)
	case from.Kind == yaml.AliasNode:
		return c.alias(from, at, depth)
	case from.Style&yaml.TaggedStyle != 0 && !coreTag().MatchString(from.Tag):
		return nil, at.Errorf("the YAML tag %.60s is not supported; put a value that starts with ! in quotes", from.Tag)
	case from.Kind == yaml.ScalarNode && from.Tag == "!!null":
		return &Node{At: at}, nil
	case from.Kind == yaml.ScalarNode: // numbers and the like keep their spelling
		return NewScalar(from.Value, at), at.Locate(input.CheckText(from.Value))
	}
	if err = c.checkCommas(from); err != nil {
		return nil, err
	}
	items := from.Content
	from.Content = nil
	if from.Kind == yaml.MappingNode {
		return c.mapping(items, at, depth)
	}
	node = &Node{At: at, Kind: List, Items: make([]*Node, len(items))}
	for i := 0; i < len(items) && err == nil; i++ {
		node.Items[i], err = c.convert(items[i], depth+1)
		items[i] = nil
	}
	return node, err
}

func (c *converter) alias(from *yaml.Node, at input.Position, depth int) (*Node, error) {
	target, whole := c.anchors[from.Alias]
	c.values, c.aliased, c.deepest = c.values+target.size, c.aliased+target.size, max(c.deepest, depth+target.height)
	switch {
	case !whole:
		return nil, at.Errorf("the alias *%s lies inside its own anchor", from.Value)
	case c.aliased > mostAliased:
		return nil, at.Errorf("aliases expand to more than %d values", mostAliased)
	case c.deepest > mostNesting:
		return nil, at.Locate(errTooDeep)
	}
	here := *target.node // so that a repeated name, say, is blamed on the alias
	here.At = at
	return &here, nil
}

func (c *converter) mapping(pairs []*yaml.Node, at input.Position, depth int) (*Node, error) {
	node := &Node{At: at, Kind: Map, Entries: make([]Entry, 0, len(pairs)/2)}
	var merged []*Node
	taken, hasMerge := map[string]bool{}, false
	for ; len(pairs) > 0; pairs = pairs[2:] {
		key, err := c.convert(pairs[0], depth+1)
		if err != nil {
			return nil, err
		}
		value, err := c.convert(pairs[1], depth+1)
		switch isMerge := pairs[0].Tag == "!!merge"; {
		case err != nil:
			return nil, err
		case isMerge && hasMerge: // programs differ on which would win
			return nil, key.At.Errorf("the key << is given twice; write <<: [*a, *b], where the first wins")
		case isMerge && value.Kind == List:
			merged, hasMerge = value.Items, true
		case isMerge:
			merged, hasMerge = []*Node{value}, true
		case key.Kind != Scalar:
			return nil, key.At.Errorf("a key must be plain text")
		case pairs[0].Style == 0 && foreignComment().MatchString(key.Text):
			return nil, key.At.Errorf("a comment begins with #, not %s", key.Text[:2])
		case taken[key.Text]:
			return nil, key.At.Errorf("the key %q is given twice", key.Text)
		default:
			node.Entries, taken[key.Text] = append(node.Entries, Entry{key.Text, key.At, value}), true
		}
	}
	for _, source := range merged {
		if source.Kind != Map {
			return nil, at.Errorf("<< merges only maps")
		}
		for _, e := range source.Entries {
			if !taken[e.Key] {
				node.Entries, taken[e.Key] = append(node.Entries, e), true
			}
		}
	}
	return node, nil
}

var (
	coreTag        = lazy.Regexp(`^!!(str|int|float|bool|null|seq|map|merge)$`)
	foreignComment = lazy.Regexp(`^/[/*]`)

	wholeFigure = lazy.Regexp(`^-?\d+$`)
	lastDigits  = lazy.Regexp(`^0\d\d(\D|$)`)
)

// checkCommas finds a number in brackets that a comma has cut in two: {work: 1,5Gf} or [1,000].
func (c *converter) checkCommas(from *yaml.Node) error {
	for i := 1; i < len(from.Content) && from.Style&yaml.FlowStyle != 0; i++ {
		left, right := from.Content[i-1], from.Content[i]
		if right.Line != left.Line || right.Column != left.Column+len(left.Value)+1 || right.Style != 0 || !wholeFigure().MatchString(left.Value) {
			continue
		}
		cut := lastDigits().MatchString(right.Value) && left.Value[0] != '0'
		if from.Kind == yaml.MappingNode {
			cut = i%2 == 0 && isEmpty(from.Content[i+1])
		}
		if err := input.Marked(left.Value + "," + right.Value); cut && err != nil {
			return c.at(left.Line).Locate(err)
		}
	}
	return nil
}

func isEmpty(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 }
