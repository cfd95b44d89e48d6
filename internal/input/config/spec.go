package config

import (
	"strings"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input"
)

// UseKey names the thing that a map's other keys are the parameters of.
const UseKey = "use"

const mostParameters = 1000

var firstParameter = lazy.Regexp(`:\s*[A-Za-z_][\w.]*\s*=`)

// Expand turns the text "name" or "name:key=value,key=value" into the map
// {use: name, key: value, …}. It returns any other node as it is.
func Expand(n *Node) (*Node, error) {
	if n == nil || n.Kind != Scalar {
		return n, nil
	}
	name, parameters := n.Text, ""
	if at := firstParameter().FindStringIndex(n.Text); at != nil {
		name, parameters = n.Text[:at[0]], n.Text[at[0]+1:]
	}
	expanded := (&Node{At: n.At, Kind: Map}).With(UseKey, NewScalar(name, n.At))
	seen := map[string]bool{UseKey: true}
	parts := splitOutsideBrackets(parameters)
	if len(parts) > mostParameters {
		return nil, n.At.Errorf("%.60q has more than %d parameters", name, mostParameters)
	}
	for i, parameter := range parts {
		key, text, found := strings.Cut(parameter, "=")
		key = strings.TrimSpace(key)
		if !found {
			if _, before, _ := strings.Cut(parts[max(0, i-1)], "="); input.Marked(before+","+parameter) != nil {
				return nil, n.At.Errorf("%w; write a list as key=[a,b]", input.Marked(before+","+parameter))
			}
			return nil, n.At.Errorf("%q in %q is not key=value; write a list as key=[a,b]", parameter, n.Text)
		} else if seen[key] {
			return nil, n.At.Errorf("%q is given twice in %q", key, n.Text)
		}
		seen[key] = true
		value, err := ParseValue(text, n.At)
		if err == nil {
			expanded, err = expanded.WithPath(strings.Split(key, "."), value)
		}
		if err != nil {
			return nil, err
		}
	}
	return expanded, nil
}

// Contract is the inverse of [Expand], for a map that has a use.
func Contract(n *Node) string {
	text, separator := []byte(n.Get(UseKey).Text), ":"
	for _, e := range n.Entries {
		if e.Key != UseKey {
			text, separator = e.Value.appendFlow(append(text, separator+e.Key+"="...)), ","
		}
	}
	return string(text)
}

func splitOutsideBrackets(text string) (parts []string) {
	depth, quote, start := 0, byte(0), 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote == '"' && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		case c == ',' && depth == 0:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	if start < len(text) {
		parts = append(parts, text[start:])
	}
	return parts
}
