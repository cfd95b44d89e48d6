package traces_test

import (
	"testing"

	"github.com/gridloom/gridloom/traces"
)

// A later release may add a column of the name that a user's metric has in a stored result.
func TestAStoredMetricKeepsItsName(t *testing.T) {
	layout := traces.NewLayout(nil, traces.Metric{Name: "energy"})
	run := traces.Run{Status: traces.StatusOK, Own: map[string]float64{"energy": 7}}
	if got := layout.Cell(&run, layout.Find("energy")); got.Number != 7 || len(layout.Columns()) != len(traces.NewLayout(nil).Columns()) {
		t.Errorf("got %v, among %v", got, layout.Columns())
	}
}
