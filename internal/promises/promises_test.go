package promises_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/gridloom/gridloom/internal/promises"
)

func TestAListingOnlyGrows(t *testing.T) {
	for _, c := range []struct {
		offered     string
		add         bool
		fault, left string
	}{
		{"b c", false, "", "c\nb\n"},
		{"a b c", false, promises.AddCommand + "\n+ a\n", "c\nb\n"},
		{"d a b c a", true, "", "c\nb\na\nd\n"},
		{"b", false, "- c\n", "c\nb\n"},
		{"b C", true, "- c\n+ C\n", "c\nb\n"},
	} {
		file := filepath.Join(t.TempDir(), "listing")
		if err := os.WriteFile(file, []byte("c\nb\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		err := promises.Check(file, strings.Fields(c.offered), c.add)
		if left, _ := os.ReadFile(file); string(left) != c.left || (err == nil) != (c.fault == "") || err != nil && !strings.HasSuffix(err.Error(), c.fault) {
			t.Errorf("%+v: got %v, and the listing %q", c, err, left)
		}
	}
}

func apiOf(t *testing.T, source string) ([]string, error) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"go.mod":          {Data: []byte("module example.com/m\ngo 1.26\n")},
		"internal/x/x.go": {Data: []byte("package x\ntype Seat struct{ n []int }\ntype Open struct{ Seat *Seat }\nfunc (Seat) Hidden() {}")},
		"p/p.go":          {Data: []byte("package p\nimport \"example.com/m/internal/x\"\n" + source)},
	}); err != nil {
		t.Fatal(err)
	}
	return promises.GoAPI(dir)
}

func TestTheAPIIsSpeltInFull(t *testing.T) {
	got, err := apiOf(t, `
		type View x.Seat
		func (*View) Walk(visit func(name string) bool, more ...int) (n int, err error) { return }
		type Kind uint8
		const (First Kind = iota; Second; third)
		type inner struct{ Deep, Shadowed int }
		func (inner) Promoted() {}
		type Outer struct { inner; Shadowed [2]string; hidden *x.Seat }
		type Doer interface { error; Do(map[Kind]<-chan View) }
		func Max[T ~int | ~string](a, b T) T { return a }
		var Default Doer`)
	want := []string{
		"p: const First Kind = 0",
		"p: const Second Kind = 1",
		"p: field Outer.Deep int, promoted",
		"p: field Outer.Shadowed [2]string",
		"p: func Max[$0 interface{~int | ~string}]($0, $0) $0",
		"p: method (*View) Walk(func(string) bool, ...int) (int, error)",
		"p: method (Outer) Promoted()",
		"p: type Doer interface{Do(map[Kind]<-chan View); Error() string}",
		"p: type Kind uint8",
		"p: type Outer struct",
		"p: type View struct",
		"p: var Default Doer",
	}
	if diff := cmp.Diff(want, slices.Sorted(slices.Values(got))); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestAPromiseCannotNeedAHiddenType(t *testing.T) {
	_, err := apiOf(t, `
		type Alias = x.Seat
		type Copied x.Open
		type Embeds struct{ x.Seat }
		type Box[T any] struct{}
		func Argument() Box[[]x.Seat] { return Box[[]x.Seat]{} }
		type secret int
		func Unexported(func(secret)) {}`)
	for _, name := range []string{"Alias", "Copied", "Embeds", "Argument", "Unexported"} {
		if err == nil || !strings.Contains(err.Error(), "p."+name+" needs") {
			t.Errorf("%s is let through: %v", name, err)
		}
	}
}

func TestJSONKeysAreThoseOfTheEncoder(t *testing.T) {
	type Extra struct {
		Seen bool `json:"seen"`
	}
	type node struct {
		*Extra
		Name     string           `json:"name,omitempty"`
		Mean     *float64         `json:"mean"`
		Counts   map[string]uint8 `json:"counts"`
		Raw      json.RawMessage  `json:"raw"`
		Children []node           `json:"children"`
		Hidden   int              `json:"-"`
		Untagged int
	}
	want := []string{
		". object", ".seen bool or absent", ".name string or absent", ".mean number or null", ".counts object", ".counts.* integer",
		".raw any", ".children list", ".children[] object like the one that it is in", ".Untagged integer",
	}
	if diff := cmp.Diff(want, promises.JSONKeys(reflect.TypeFor[node]())); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
