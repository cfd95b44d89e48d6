package traces_test

import (
	"slices"
	"testing"

	"github.com/gridloom/gridloom/traces"
)

func TestASummaryCountsARunOnceForEachKind(t *testing.T) {
	var got traces.WarningSummary
	got.Add(7, []traces.Warning{{Kind: "vms", Message: "a"}, {Kind: "broker", Message: "b"}})
	got.Add(3, []traces.Warning{{Kind: "vms", Message: "c"}, {Kind: "vms", Message: "d"}})
	got.Add(1, nil)
	got.Add(9, []traces.Warning{{Kind: "vms", Message: "e"}})
	want := traces.WarningSummary{{Kind: "broker", Runs: 1, RunID: 7, Example: "b"}, {Kind: "vms", Runs: 3, RunID: 3, Example: "c"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestASummaryTellsEachLackAndEachNoteOnAnInput(t *testing.T) {
	var got traces.WarningSummary
	memory, cores := traces.Warning{Kind: "rejected", Lack: "memory", Message: "m"}, traces.Warning{Kind: "rejected", Lack: "cores", Message: "c"}
	got.Add(0, []traces.Warning{cores, {Kind: "input", Message: "b"}, {Kind: "input", Message: "a"}})
	got.Add(1, []traces.Warning{memory, cores, {Kind: "input", Message: "a"}})
	want := traces.WarningSummary{
		{Kind: "input", Runs: 2, Example: "a"}, {Kind: "input", Runs: 1, Example: "b"},
		{Kind: "rejected", Lack: "cores", Runs: 2, Example: "c"}, {Kind: "rejected", Lack: "memory", Runs: 1, RunID: 1, Example: "m"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
