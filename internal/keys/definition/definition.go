// Package definition is how a broker, a generator or anything else gets a name and parameters
// by which scenarios ask for it. Packages brokers and define make definitions, and only a
// scenario can build from them.
package definition

import (
	"errors"
	"fmt"
	"go/doc/comment"
	"reflect"
	"strings"
	"sync"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input/config"
)

// A Kind is what a definition makes, as messages call it.
type Kind string

// The kinds.
const (
	Broker      Kind = "broker"
	Bidder      Kind = "bidder"
	Workload    Kind = "workload"
	Platform    Kind = "platform"
	PowerModel  Kind = "power model"
	Governor    Kind = "governor"
	Replication Kind = "replication rule"
	Metric      Kind = "metric"
)

// A Definition is something that scenarios and the command line can ask for by name.
type Definition struct {
	kind      Kind
	name, doc string
	details   string
	family    string
	digest    string // of code that is not in the executable
	refuses   entities.Traits
	newParams func() any
	build     any // a constructor
}

type constructor[In, Out any] func(params any, in In) (Out, error)

// New returns the definition of a constructor. In and Out are the same for all of a kind.
func New[Params, In, Out any](kind Kind, name, doc string, build func(Params, In) (Out, error)) Definition {
	return Definition{
		kind: kind, name: name, doc: doc,
		newParams: func() any { return new(Params) },
		build: constructor[In, Out](func(params any, in In) (none Out, _ error) {
			typed, ok := params.(*Params)
			if !ok {
				return none, fmt.Errorf("it takes %T, not %T", typed, params)
			}
			return build(*typed, in)
		}),
	}
}

// Declare is New for code in another program, which the digest stands for. The parameters are a struct type that is made at run time.
func Declare[In, Out any](kind Kind, name, doc, digest string, params reflect.Type, build func(params reflect.Value, in In) (Out, error)) Definition {
	return Definition{
		kind: kind, name: name, doc: doc, digest: digest,
		newParams: func() any { return reflect.New(params).Interface() },
		build:     constructor[In, Out](func(params any, in In) (Out, error) { return build(reflect.ValueOf(params).Elem(), in) }),
	}
}

// Name returns the name by which scenarios ask for it.
func (d Definition) Name() string { return d.name }

// Detailing returns the definition with a longer description, in the syntax of a doc comment: paragraphs and lists.
func (d Definition) Detailing(details string) Definition {
	d.details = details
	return d
}

// InFamily marks built-in brokers as being listed under one heading, and returns them.
func InFamily(family string, members []Definition) []Definition {
	for i := range members {
		members[i].family = family
	}
	return members
}

// Refusing returns the definition of a broker that cannot serve workloads with
// any of the traits. Such a scenario is refused before it runs.
func (d Definition) Refusing(traits entities.Traits) Definition {
	d.refuses |= traits
	return d
}

// Refuses returns the traits that a broker cannot serve.
func (d Definition) Refuses() entities.Traits { return d.refuses }

// An Entry is a definition whose parameters have been understood.
type Entry struct {
	Kind       Kind
	Name, Doc  string
	Family     string // of a broker: the heading under which it is listed
	Definition Definition
	Own        bool // the user's, not built in

	params func() (*config.Schema, error)
}

// NewEntry checks a definition's name, and the parameters of a user's. Tests check those of the built-in ones, of which a run needs few.
func NewEntry(d Definition, own bool) (Entry, error) {
	if d.kind == "" {
		return Entry{}, errors.New("a definition is empty; make it with package brokers or define")
	} else if err := CheckName(d.kind, d.name); err != nil {
		return Entry{}, err
	}
	params := sync.OnceValues(func() (*config.Schema, error) { return config.NewSchema(d.newParams()) })
	if own {
		if _, err := params(); err != nil {
			return Entry{}, fmt.Errorf("%s %s: %w", d.kind, d.name, err)
		}
	}
	entry := Entry{Kind: d.kind, Name: d.name, Doc: d.doc, Family: d.family, Definition: d, Own: own, params: params}
	if own && d.kind == Broker {
		entry.Family = "your own"
	}
	return entry, nil
}

// StandIn returns an entry that has parameters, but cannot be built.
func StandIn(name string, params *config.Schema) Entry {
	return Entry{Name: name, params: func() (*config.Schema, error) { return params, nil }}
}

// Details returns the longer description, with each paragraph and item of a list on one line; or nothing.
func (e Entry) Details() string {
	unwrapped := comment.Printer{TextWidth: -1}
	return strings.TrimSpace(string(unwrapped.Text(new(comment.Parser).Parse(e.Definition.details))))
}

// Digest returns that of [Declare], or nothing.
func (e Entry) Digest() string { return e.Definition.digest }

// Params returns the schema of the parameters.
func (e Entry) Params() *config.Schema {
	schema, err := e.params()
	if err != nil {
		panic(fmt.Errorf("%s %s: %w", e.Kind, e.Name, err))
	}
	return schema
}

var word = lazy.Regexp(`[A-Za-z][A-Za-z0-9_-]*`)

// Words returns all in a text that could be a name.
func Words(text string) []string { return word().FindAllString(text, -1) }

// CheckName allows the names that are safe in a flag, a spec and a path.
func CheckName(kind Kind, name string) error {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	if strings.IndexAny(name, letters) != 0 || strings.TrimLeft(name, letters+"0123456789_-") != "" {
		return fmt.Errorf("a %s's name is a letter and then letters, digits, - and _, not %q", kind, name)
	}
	return nil
}

// NewParams returns a pointer to a zero value of the parameters.
func (e Entry) NewParams() any { return e.Definition.newParams() }

// Decode returns a pointer to the parameters that a map gives beside its key use.
func (e Entry) Decode(node *config.Node) (any, error) {
	params := e.NewParams()
	return params, e.Params().Decode(node.Without(config.UseKey), params)
}

// Build calls the constructor with what Decode has returned. A panic in it is an error.
func Build[Out, In any](e Entry, params any, in In) (out Out, err error) {
	build, ok := e.Definition.build.(constructor[In, Out])
	if !ok {
		return out, fmt.Errorf("it makes no %T", out)
	}
	defer Recover("its constructor", &err)
	return build(params, in)
}

// Recover turns a panic in a user's code into an error. It must be deferred.
func Recover(who string, err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%s panicked: %v", who, cause)
	}
}

// Find returns the entry that a key's value names. The value may be nil.
func Find(entries []Entry, use *config.Node) (Entry, bool) {
	for _, e := range entries {
		if use != nil && e.Name == use.Text {
			return e, true
		}
	}
	return Entry{}, false
}

// Names returns those of the entries.
func Names(entries []Entry) []string {
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name
	}
	return names
}
