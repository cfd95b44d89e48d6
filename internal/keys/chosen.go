package keys

import (
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys/definition"
)

// A chosen is the governor or power model that a key names, with its parameters.
type chosen struct {
	definition.Entry
	params    any
	hasParams bool // some were given
	at        input.Position
}

// choose reads a value such as "name", "name:key=value" or {use: name, key: value}. It returns nil for none.
func choose(kind definition.Kind, value *config.Node, files *Files) (*chosen, error) {
	node, err := config.Expand(value)
	if node == nil || err != nil {
		return nil, err
	}
	use := node.Get(config.UseKey)
	if use == nil {
		return nil, node.At.Errorf("the %s needs a name, alone or as use: NAME", kind)
	}
	among, hint := files.entries(kind)
	entry, known := definition.Find(among, use)
	if !known && len(among) == 0 {
		return nil, use.At.Errorf("unknown %s %q; %s", kind, use.Text, hint)
	} else if !known {
		return nil, use.At.Errorf("%w (%s)", input.Unknown(string(kind), use.Text, definition.Names(among)), hint)
	}
	params, err := entry.Decode(node)
	return &chosen{entry, params, len(node.Entries) > 1, use.At}, err
}

// entries returns the definitions of a kind that a key can name, and a hint for an unknown name. f is nil for a table of hosts.
func (f *Files) entries(kind definition.Kind) (among []definition.Entry, hint string) {
	if f != nil && f.Named != nil {
		return f.Named(kind), "one of your own needs the program that defines it"
	}
	if kind == definition.Governor {
		among = builtInGovernors()
	}
	return among, "name one of your own in the scenario, not in a table of hosts"
}

func (c *chosen) blame(err error) error {
	if err == nil {
		return nil
	}
	return c.at.Errorf("%s %s: %w", c.Kind, c.Name, err)
}
