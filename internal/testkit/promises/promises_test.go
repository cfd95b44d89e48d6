package promises_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gridloom/gridloom/internal/testkit/promises"
)

func TestOnlyALineThatIsGoneBreaksAPromise(t *testing.T) {
	file := filepath.Join(t.TempDir(), "listing")
	if err := os.WriteFile(file, []byte("c\nb\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for offered, gone := range map[string]string{"b c": "", "a b c": "", "b": ":\nc", "b C": ":\nc", "": ":\nc\nb"} {
		if err := promises.Check(file, strings.Fields(offered)); (err == nil) != (gone == "") || err != nil && !strings.HasSuffix(err.Error(), gone) {
			t.Errorf("%q: got %v", offered, err)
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
