package timeline

import "testing"

func TestAStageIsANameWithoutItsNumbers(t *testing.T) {
	for task, want := range map[string]string{
		"LAPW1_12": "LAPW1", "mProject_ID0003": "mProject", "gemm_1_2_3": "gemm", "t7": "t", "align-4": "align",
		"LAPW2_FERMI": "LAPW2_FERMI", "sort_v2": "sort_v2", "17": "17", "_1": "_1", "a_": "a_", "": "",
	} {
		if got := stage(task); got != want {
			t.Errorf("%q is of the stage %q, want %q", task, got, want)
		}
	}
}
