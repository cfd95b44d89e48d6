package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input"
)

// A Type is what a key accepts.
type Type struct {
	Name   string       // for people
	Kind   reflect.Kind // String, Bool, Int64, Float64, Slice, Struct, or Invalid for a raw node
	Schema *Schema      // of a struct, or of a list's structs
	Item   *Type        // of a list

	Least, Most float64 // of a number; infinite if its tags set no bound
	Varies      bool    // it is a [Varying] quantity

	bind  func(into reflect.Value) (decode func(*Node) error)
	parse func(text string) (reflect.Value, error) // of one value
}

// TypeFor returns the type of a field of type T that has no tags.
func TypeFor[T any]() Type {
	t, err := typeOf(reflect.TypeFor[T](), "", nil)
	if err != nil {
		panic(err)
	}
	return t
}

// Parse reads one value of a type whose Kind is String, Bool, Int64 or Float64,
// without checking its range.
func (t Type) Parse(text string) (reflect.Value, error) { return t.parse(text) }

// A quantity is a float64 that reads itself, as those of package units do.
type quantity interface{ Parse(text string) error }

func isQuantity(t reflect.Type) bool {
	return t.Kind() == reflect.Float64 && reflect.PointerTo(t).Implements(reflect.TypeFor[quantity]())
}

func typeOf(t reflect.Type, tag reflect.StructTag, choices []string) (Type, error) {
	result := Type{Kind: t.Kind()}
	var parser func(into reflect.Value) func(text string) error
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[*Node]():
		result.Name, result.Kind = "value", reflect.Invalid
		result.bind = func(into reflect.Value) func(*Node) error {
			return func(n *Node) error { into.Set(reflect.ValueOf(n)); return nil }
		}
		return result, nil
	case kind == reflect.Pointer:
		inner, err := typeOf(t.Elem(), tag, choices)
		result = inner
		result.bind = pointerBinder(t, inner)
		return result, err
	case kind == reflect.Slice:
		item, err := typeOf(t.Elem(), tag, choices)
		result.Name, result.Schema, result.bind = "list of "+item.Name, item.Schema, listBinder(t, item)
		result.Item = &item
		return result, err
	case t.Implements(reflect.TypeFor[varying]()):
		return varyingType(t, tag)
	case kind == reflect.Struct:
		schema, err := schemaOf(t)
		result.Name, result.Schema = "map", schema
		result.bind = func(into reflect.Value) func(*Node) error { return schema.decoderOf(into).Decode }
		return result, err
	case kind == reflect.String:
		result.Name, parser = "text", textParser(choices)
	case kind == reflect.Bool:
		result.Name, parser = "bool", parserOf(parseBool)
	case kind >= reflect.Int && kind <= reflect.Int64:
		result.Name, result.Kind, parser = "integer", reflect.Int64, parserOf(parseInt)
	case isQuantity(t):
		result.Name, parser = strings.ToLower(t.Name()), quantityParser
	case kind == reflect.Float64:
		result.Name, parser = "number", parserOf(parseFloat)
	default:
		return result, fmt.Errorf("the type %s is not supported", t)
	}
	result.parse = func(text string) (reflect.Value, error) {
		value := reflect.New(t).Elem()
		return value, parser(value)(text)
	}
	limits, err := limitsOf(tag)
	result.Least, result.Most = limits.least, limits.most
	result.bind = func(into reflect.Value) func(*Node) error {
		parse := parser(into)
		return func(n *Node) error {
			if n.Kind != Scalar {
				return fmt.Errorf("expected one value (%s), but found %s", result.Name, n.describe())
			} else if err := parse(n.Text); err != nil || result.Kind == reflect.String || result.Kind == reflect.Float64 && limits.allow(into.Float()) {
				return err
			}
			return limits.check(n.Text, into)
		}
	}
	return result, err
}

// pointerBinder makes a new value each time, as entities keep some, except for a quantity.
func pointerBinder(t reflect.Type, inner Type) func(reflect.Value) func(*Node) error {
	reused := isQuantity(t.Elem())
	return func(into reflect.Value) func(*Node) error {
		var (
			pointer reflect.Value
			decode  func(*Node) error
		)
		return func(n *Node) error {
			if decode == nil || !reused {
				pointer = reflect.New(t.Elem())
				decode = inner.bind(pointer.Elem())
				into.Set(pointer)
			} else if into.IsNil() {
				into.Set(pointer)
			}
			return decode(n)
		}
	}
}

// listBinder also takes plain text, as the items separated by spaces, commas,
// semicolons or bars. That is how a cell or a flag gives a list.
func listBinder(t reflect.Type, item Type) func(reflect.Value) func(*Node) error {
	return func(into reflect.Value) func(*Node) error {
		return func(n *Node) error {
			items := n.Items
			if n.Kind == Scalar && item.Schema == nil {
				for _, word := range Words(n.Text) {
					items = append(items, NewScalar(word, n.At))
				}
			} else if n.Kind != List {
				return fmt.Errorf("expected a list, but found %s", n.describe())
			}
			into.Set(reflect.MakeSlice(t, len(items), len(items)))
			for i, node := range items {
				if err := item.bind(into.Index(i))(node); err != nil {
					return err
				}
			}
			return nil
		}
	}
}

// Words splits text at spaces, commas, semicolons and bars.
func Words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' || r == '|' || unicode.IsSpace(r) })
}

func parserOf(parse func(string, reflect.Value) error) func(reflect.Value) func(string) error {
	return func(into reflect.Value) func(string) error {
		return func(text string) error { return parse(text, into) }
	}
}

func textParser(choices []string) func(reflect.Value) func(string) error {
	return parserOf(func(text string, into reflect.Value) error {
		if choices != nil && !slices.Contains(choices, text) {
			return input.Unknown("value", text, choices)
		}
		into.SetString(text)
		return nil
	})
}

func parseBool(text string, into reflect.Value) error {
	switch strings.ToLower(text) {
	case "true", "yes", "1", "1.0":
		into.SetBool(true)
	case "false", "no", "0", "0.0":
		into.SetBool(false)
	default:
		return fmt.Errorf("%q is neither true nor false", text)
	}
	return nil
}

var thousands = lazy.Regexp(`^[1-9]\d{0,2}\.000$`)

func parseInt(text string, into reflect.Value) error {
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil { // 1e3 and 2.0 are whole too
		x, err := strconv.ParseFloat(text, 64)
		switch {
		case err != nil || x != math.Trunc(x):
			return cmp.Or(input.Marked(text), fmt.Errorf("%q is not a whole number", text))
		case math.Abs(x) > 1<<53:
			return fmt.Errorf("%s is too large", text)
		case thousands().MatchString(text):
			return fmt.Errorf("the point in %q may mark decimals or thousands; write a whole number without it", text)
		}
		value = int64(x)
	}
	if into.OverflowInt(value) {
		return fmt.Errorf("%s is too large", text)
	}
	into.SetInt(value)
	return nil
}

func parseFloat(text string, into reflect.Value) error {
	value, err := strconv.ParseFloat(strings.Replace(text, ".inf", "inf", 1), 64)
	if err != nil || math.IsNaN(value) {
		return cmp.Or(input.Marked(text), fmt.Errorf("%q is not a number", text))
	}
	into.SetFloat(value)
	return nil
}

func quantityParser(into reflect.Value) func(string) error {
	q, _ := reflect.TypeAssert[quantity](into.Addr()) // typeOf has checked
	return q.Parse
}

type limits struct {
	least, most float64
	infinite    bool
}

func limitsOf(tag reflect.StructTag) (limits, error) {
	bound := func(name string, otherwise float64) (float64, error) {
		if text, ok := tag.Lookup(name); ok {
			return strconv.ParseFloat(text, 64)
		}
		return otherwise, nil
	}
	least, err1 := bound("min", math.Inf(-1))
	most, err2 := bound("max", math.Inf(1))
	return limits{least, most, tag.Get("inf") == "ok"}, errors.Join(err1, err2)
}

func (l limits) allow(x float64) bool {
	return l.least <= x && x <= l.most && (l.infinite || !math.IsInf(x, 0))
}

func (l limits) check(text string, value reflect.Value) error {
	var x float64
	switch {
	case value.CanInt():
		x = float64(value.Int())
	case value.CanFloat():
		x = value.Float()
	default:
		return nil
	}
	switch {
	case l.allow(x):
		return nil
	case x < 0 && l.least == 0:
		return fmt.Errorf("%s is negative", text)
	case x < l.least:
		return fmt.Errorf("it must be at least %.10g, not %s", l.least, text)
	case x > l.most:
		return fmt.Errorf("it must be at most %.10g, not %s", l.most, text)
	default:
		return fmt.Errorf("it must be finite, not %s", text)
	}
}

// Amount reads a node that is one finite quantity, such as a value of a map whose
// keys are the user's own names.
func Amount[Q ~float64, P interface {
	*Q
	quantity
}](key string, n *Node) (float64, error) {
	var q Q
	err := P(&q).Parse(n.Text)
	if n.Kind != Scalar {
		err = fmt.Errorf("expected one value, but found %s", n.describe())
	} else if math.IsInf(float64(q), 0) {
		err = errors.New("it must be finite")
	}
	if err != nil {
		return 0, n.blame(key, err)
	}
	return float64(q), nil
}
