package scenario

import (
	"slices"
	"testing"
)

func TestBrokersTakeTurns(t *testing.T) {
	catalog, err := NewCatalog(nil)
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string][]int64{
		"repeats: 3": {0, 1, 2},
		"sweep: {broker: [mct, olb]}\nrepeats: 3":                             {0, 3, 1, 4, 2, 5},
		"sweep: {broker: [mct, olb], seed: 1..3}":                             {0, 3, 1, 4, 2, 5},
		"sweep: {seed: 1..2, broker: [mct, olb]}\nrepeats: 2":                 {0, 2, 1, 3, 4, 6, 5, 7},
		"sweep: {broker: [mct, las], broker.quantum: [10s, 20s]}\nrepeats: 2": {0, 2, 4, 1, 3, 5},
	} {
		document, err := Unsaved("s.yaml", "workload: bag\n"+text)
		if err != nil {
			t.Fatal(err)
		}
		sweep, err := NewResolver(catalog, nil).Expand(document)
		if err != nil {
			t.Fatal(err)
		}
		var got []int64
		for nth := range sweep.Runs {
			got = append(got, sweep.InTurns(nth))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: the order is %v, want %v", text, got, want)
		}
	}
}
