package main

import (
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/scenario"
)

func TestEveryBrokerHasARow(t *testing.T) {
	hasRow := map[string]bool{}
	for _, s := range allSeries() {
		for broker := range strings.FieldsSeq(s.brokers) {
			name, _, _ := strings.Cut(broker, ":")
			hasRow[name] = true
		}
	}
	catalog, err := scenario.NewCatalog(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, broker := range catalog.Brokers {
		if !hasRow[broker.Name] {
			t.Errorf("%s has no row; add it to a series", broker.Name)
		}
		delete(hasRow, broker.Name)
	}
	for name := range hasRow {
		t.Errorf("%s has a row, but is no built-in broker", name)
	}
}
