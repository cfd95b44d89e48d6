package config

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gridloom/gridloom/internal/input"
)

// agreesWithLibrary fails unless the library makes the same tree, lines included, of a text that parsePlain takes.
func agreesWithLibrary(t *testing.T, text string) (taken bool) {
	t.Helper()
	at := (&input.File{Path: "f"}).At
	got := parsePlain([]byte(text), at)
	if got == nil {
		return false
	}
	want, err := parseYAML([]byte(text), at)
	if err != nil {
		t.Fatalf("%q is read as %v, but the library says %v", text, got, err)
	} else if !isSameTree(got, want) {
		t.Fatalf("%q:\n%s", text, cmp.Diff(want, got, cmpopts.EquateEmpty()))
	}
	return true
}

func isSameTree(a, b *Node) bool {
	return a.At == b.At && a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, isSameTree) &&
		slices.EqualFunc(a.Entries, b.Entries, func(x, y Entry) bool { return x.Key == y.Key && x.At == y.At && isSameTree(x.Value, y.Value) })
}

var usualLists = []string{
	"# c\n---\nbroker: pso:n=1,k=2 # c\nworkload:\n  tasks:\n    - {id: a, work: 1.5e+3 Gf}\n\n    - {id: b, after: {a: 1MB}, needs: [x|y, 'z']}\n",
	"tasks:\r\n- id: Plzeň\r\n  after:\r\n  - a\r\n  - \"b c\"\r\n-\r\n  id: null\r\n- - -1\r\n  - ../x.csv\r\nseed: 1",
	"tasks: [\n  {id: a, submit: 01:30:00},\n  {\"id\": b, # c\n   after: []},\n]\nsweep: {a.b: [1,2,10], c: {}}\n",
}

func TestUsualListsAreReadWithoutTheLibrary(t *testing.T) {
	for _, text := range usualLists {
		if !agreesWithLibrary(t, text) {
			t.Errorf("%q is left to the library", text)
		}
	}
}

func TestPlainReaderAgreesWithLibraryOnDamagedLists(t *testing.T) {
	pieces := append(strings.Split("- : , # [ ] { } ' \" \\ & * ! | > ? % @ ~ . / a 0 000 null << --- ... // é \u00a0 \u2028 \t \r \xff", " "),
		"", " ", "  ", "\n", "\n ", "\n  ", "\n    ", "- ", ": ", ", ", " #", "id: ", "\n- ", "\n---\n", strings.Repeat("k", 1030))
	const cases = 10_000
	random, taken := rand.New(rand.NewPCG(1, 2)), 0
	for range cases {
		text := usualLists[random.IntN(len(usualLists))]
		for range 1 + random.IntN(3) {
			from := random.IntN(len(text) + 1)
			text = text[:from] + pieces[random.IntN(len(pieces))] + text[min(len(text), from+random.IntN(2)*random.IntN(8)):]
		}
		if agreesWithLibrary(t, text) {
			taken++
		}
	}
	if taken < cases/20 {
		t.Errorf("only %d of %d texts were compared", taken, cases)
	}
}

func TestPlainReaderKeepsTheLimitOnNesting(t *testing.T) {
	for depth := mostNesting - 2; depth <= mostNesting+2; depth++ {
		agreesWithLibrary(t, strings.Repeat("- ", depth)+"a")
		agreesWithLibrary(t, "a: "+strings.Repeat("[", depth)+strings.Repeat("]", depth))
	}
}

func FuzzPlainReader(f *testing.F) {
	for _, text := range usualLists {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { agreesWithLibrary(t, text) })
}
