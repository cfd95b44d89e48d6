package program

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys/definition"
)

type parameter struct {
	Name    string         `json:"name"`
	Type    string         `json:"type"`
	Default jsontext.Value `json:"default"`
	Doc     string         `json:"doc"`
}

var parameterTypes = map[string]reflect.Type{
	"int": reflect.TypeFor[int64](), "float": reflect.TypeFor[float64](), "bool": reflect.TypeFor[bool](), "string": reflect.TypeFor[string](),
}

// structOf returns the type that a broker in Go would have for the parameters, with a field for each in order.
func structOf(params []parameter) (reflect.Type, error) {
	fields := make([]reflect.StructField, len(params))
	for i, p := range params {
		if err := definition.CheckName("parameter", p.Name); err != nil {
			return nil, err
		} else if p.Name == config.UseKey || slices.ContainsFunc(params[:i], func(other parameter) bool { return other.Name == p.Name }) {
			return nil, fmt.Errorf("the name of parameter %s is taken", p.Name)
		}
		t := parameterTypes[p.Type]
		if t == nil {
			return nil, fmt.Errorf("the type of parameter %s is int, float, bool or string, not %q", p.Name, p.Type)
		}
		tag, err := p.defaultTag(t)
		if err != nil {
			return nil, fmt.Errorf("the default of parameter %s is no %s: %s", p.Name, p.Type, excerpt(p.Default))
		}
		fields[i] = reflect.StructField{Name: fmt.Sprint("P", i), Type: t, Tag: reflect.StructTag(fmt.Sprintf("key:%q doc:%q %s", p.Name, p.Doc, tag))}
	}
	return reflect.StructOf(fields), nil
}

func (p parameter) defaultTag(t reflect.Type) (string, error) {
	if orNull(p.Default).Kind() == 'n' {
		return `required:"true"`, nil
	}
	value := reflect.New(t)
	if err := json.Unmarshal(p.Default, value.Interface()); err != nil {
		return "", err
	}
	text := fmt.Sprint(value.Elem())
	if read, err := config.ParseValue(text, input.Position{}); err != nil || read.Kind != config.Scalar || read.Text != text {
		text = fmt.Sprintf("%q", text)
	}
	return fmt.Sprintf("default:%q", text), nil
}
