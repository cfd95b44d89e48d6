package events_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
)

func TestEveryKindOfEventIsPassedOn(t *testing.T) {
	for field := range reflect.TypeFor[events.Observer]().Fields() {
		var calls []string
		only := func(do func()) (o events.Observer) {
			reflect.ValueOf(&o).Elem().FieldByIndex(field.Index).Set(reflect.MakeFunc(field.Type, func([]reflect.Value) []reflect.Value { do(); return nil }))
			return o
		}
		var all events.Observer
		all.Add(only(func() { calls = append(calls, "first") }))
		all.Add(events.Observer{})
		all.Add(only(func() { panic("second") }).Recovering(func(cause any) { calls = append(calls, fmt.Sprint(cause)) }))
		all.Add(only(func() { calls = append(calls, "third") }))
		for other, function := range reflect.ValueOf(all).Fields() {
			if !function.IsNil() {
				calls = append(calls, other.Name)
				function.Call([]reflect.Value{reflect.Zero(other.Type.In(0))})
			}
		}
		if want := []string{field.Name, "first", "second", "third"}; !slices.Equal(calls, want) {
			t.Errorf("got %v, want %v", calls, want)
		}
	}
}

func TestBadMetricsAreRefused(t *testing.T) {
	measure := func(*events.Observer, *entities.Platform) events.Figure { return nil }
	for want, metrics := range map[string][]events.Metric{
		"makespan has the name of a built-in column": {{Name: "makespan", Measure: measure}},
		"warnings has the name of a built-in column": {{Name: "warnings", Measure: measure}},
		"x is defined twice":                         {{Name: "x", Measure: measure}, {Name: "x", Measure: measure}},
		`"a,b" needs a name of small letters`:        {{Name: "a,b", Measure: measure}},
		`x has the unit "ms"`:                        {{Name: "x", Unit: "ms", Measure: measure}},
		"x needs a Measure":                          {{Name: "x"}},
	} {
		if _, err := events.Columns(metrics); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
