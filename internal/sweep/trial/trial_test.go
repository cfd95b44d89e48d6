package trial_test

import (
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep/trial"
)

func TestWhatWouldStopARunIsRefusedBeforeIt(t *testing.T) {
	catalog, err := scenario.NewCatalog(nil)
	if err != nil {
		t.Fatal(err)
	}
	for want, text := range map[string]string{
		`scenario:3: datum "a->b" has 100 B, which is more than any store can hold`: `
platform: {hosts: [{name: h}], stores: [{name: s, count: 2, capacity: 99}]}
workload: {tasks: [{id: a, work: 1, submit: 100}, {id: b, work: 1, after: {a: 100}}]}`,
		`scenario:4: task "a" does not fit the hosts of reservation "r"`: `
platform: {hosts: [{name: h}, {name: wide, cores: 2}]}
reservations: [{id: r, hosts: [h], start: 100, duration: 10}]
workload: {tasks: [{id: a, work: 1, cores: 2, submit: 100, reservation: r}]}`,
	} {
		resolver := scenario.NewResolver(catalog, nil)
		document, err := resolver.Load(scenario.Source{Text: text})
		if err != nil {
			t.Fatal(err)
		}
		point, err := resolver.Single(document)
		if err != nil {
			t.Fatal(err)
		}
		if _, err = trial.New(resolver, point); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
