package config

import (
	"reflect"
	"strings"

	"github.com/gridloom/gridloom/internal/base/lazy"
)

// A Varying is a key that takes a quantity, or in its place a series of them.
type Varying[Q ~float64] struct {
	Fixed  Q
	Series *Node // if not nil: a map from times to quantities, or the name of a file
}

type varying interface{ isVarying() }

func (Varying[Q]) isVarying() {}

var likeQuantity = lazy.Regexp(`^\s*[-+]?[\d.,]*\d([eE][-+]?\d+)?\s*[\pL/]*\s*$|^[-+]?\.(?i:inf|nan)$|^\d+\.$`)

// IsSeries reports whether a [Varying] takes the node for a series. 1.5GB/s names no file.
func (n *Node) IsSeries() bool {
	return n.Kind == Map || n.Kind == Scalar && strings.ContainsAny(n.Text, `./\`) && !likeQuantity().MatchString(n.Text)
}

// varyingType is that of the quantity, so that a sweep over it has numbers.
func varyingType(t reflect.Type, tag reflect.StructTag) (Type, error) {
	fixed, err := typeOf(t.Field(0).Type, tag, nil)
	result := fixed
	result.Varies = true
	result.bind = func(into reflect.Value) func(*Node) error {
		decode := fixed.bind(into.Field(0))
		return func(n *Node) error {
			into.SetZero()
			if n.IsSeries() {
				into.Field(1).Set(reflect.ValueOf(n))
				return nil
			}
			return decode(n)
		}
	}
	return result, err
}
