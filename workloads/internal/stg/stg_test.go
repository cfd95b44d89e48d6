package stg

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gridloom/gridloom/workloads/internal/workflow/workflowtest"
)

const diamond = `  2
  0  0  0
  1  3  1  0
  2  4.5  1  00

  3  0  2  1  2
# CP Length : 4.5`

func TestRead(t *testing.T) {
	for text, want := range map[string][]string{
		diamond:                              {"sample", "2: 0 0f x1", "3: 1 30f x1 <0", "4: 2 45f x1 <0", "6: 3 0f x1 <1 <2"},
		"2 16\r\n1\t-1\t1\t2\r\n2\t5\t0\r\n": {"sample", "2: 1 0f x1 <2", "3: 2 50f x1", "negative cost taken as 0 (line 2)"},
		"2\n0 0 0\n1 3 1 0\n":                {"sample", "2: 0 0f x1", "3: 1 30f x1 <0", "dummy entry without a dummy exit; the file may be truncated (line 1)"},
		"# cut\n5\n0 1 0\n":                  {"sample", "3: 0 10f x1", "count above the number of rows left out; the file may be truncated (line 2)"},
		"0\n0 1 0\n1 1 0\n2 1 0\n":           {"sample", "2: 0 10f x1", "3: 1 10f x1", "4: 2 10f x1", "count below the number of rows left out (line 1)"},
	} {
		got, err := workflowtest.Reader(Read).Outline(text)
		if diff := cmp.Diff(want, got); diff != "" || !Recognize([]byte(text)) {
			t.Errorf("%q is not recognized, or gives the error %v or the outline (-want +got):\n%s", text, err, diff)
		}
	}
}

func TestRefuses(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{"4.5", "NaN", ":4: the cost must be a number"},
		{"2  1  2", "2  1", `:6: the row states "2" predecessors and lists 1`},
		{"1  3  1  0", "1  3  1\n0 7", "communication costs"},
		{"3  0  2  1  2", "3  0", ":6: a row needs"},
		{"2  1  2", "2  1  9", `:6: unknown parent "9"`},
		{"2  1  2", "2  1  x", ":6: an id must be a whole number"},
		{"3  0  2  1  2", "2  0  0", `:6: task "2" is already defined on line 4`},
		{"1  3  1  0", "1  3  1  3", "cycle"},
	} {
		workflowtest.Reader(Read).Refuses(t, strings.Replace(diamond, c.old, c.replacement, 1), c.want)
	}
}

func TestAVariantIsRecognizedAndRefused(t *testing.T) {
	const deadlines = "1\n0 0 0 0\n1 5 9 1 0\n"
	workflowtest.Reader(Read).Refuses(t, deadlines, "more columns")
	if !Recognize([]byte(deadlines)) {
		t.Error("it is not recognized")
	}
}

func TestOtherNumbersAreNotRecognized(t *testing.T) {
	for _, text := range []string{"", "2\n", "2 2\n1\n2\n3\n4\n", "2 3\n1 2 3\n4 5 6\n", "0 0 0\n1 1 0\n"} {
		if Recognize([]byte(text)) {
			t.Errorf("%q is recognized", text)
		}
	}
}

func FuzzRead(f *testing.F) { workflowtest.Reader(Read).Fuzz(f, diamond) }
