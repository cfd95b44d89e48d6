package config_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/units"
)

func parse(text string) (*config.Node, error) {
	return config.Parse(&input.File{Path: "f", Text: []byte(text)})
}

func TestParametersDecode(t *testing.T) {
	type params struct {
		SwarmSize int           `default:"10"`
		MaxCCR    float64       `default:"0.5"`
		CPUs      []int         `key:"cpus"`
		Period    units.Seconds `default:"5min"`
		Limit     *float64
		Base      string
	}
	node, err := config.Expand(config.NewScalar(`pso:swarm_size=1e2, cpus=[1,2],base="heft:a=1,b=2",max_ccr=2`, input.Position{}))
	var got params
	if err == nil {
		err = config.MustSchema[params]().Decode(node.Without(config.UseKey), &got)
	}
	if diff := cmp.Diff(params{100, 2, []int{1, 2}, 300, nil, "heft:a=1,b=2"}, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestAnchorsAndMerges(t *testing.T) {
	node, err := parse("a: &x {p: 1, q: 2}\nb: {<<: *x, q: 3}\nc: [*x]")
	if want := "{a: {p: 1, q: 2}, b: {q: 3, p: 1}, c: [{p: 1, q: 2}]}"; err != nil || node.String() != want {
		t.Errorf("got %v, %v", node, err)
	}
	if node, err := parse("- &x {p: 1}\n- *x"); err != nil || node.Items[1].At.Line != 2 || node.Items[1].Get("p").At.Line != 1 {
		t.Errorf("an alias must be on its own line, and its keys on the anchor's: %v", err)
	}
	bomb := "a0: &a0 [1]\n"
	for i := range 9 {
		next, last := string(rune('1'+i)), string(rune('0'+i))
		bomb += "a" + next + ": &a" + next + " [" + strings.Repeat("*a"+last+", ", 9) + "1]\n"
	}
	if _, err := parse(bomb); err == nil || !strings.Contains(err.Error(), "aliases expand") {
		t.Errorf("got %v", err)
	}
}

// Commands and manifests rest on this: any text comes back as it was.
func TestValuesSurviveBeingWritten(t *testing.T) {
	text := rapid.OneOf(rapid.StringOf(rapid.RuneFrom([]rune(`a1.-+ ,:='"[]{}#*&\/é~`))), rapid.SampledFrom([]string{"null", "true", "1e3", "007", "-", "---"}))
	proptest.Check(t, 2000, func(t *rapid.T) {
		scalar := config.NewScalar(text.Draw(t, "text"), input.Position{})
		spec := (&config.Node{Kind: config.Map}).With(config.UseKey, config.NewScalar("name", input.Position{})).
			With("plain", scalar).With("list", &config.Node{Kind: config.List, Items: []*config.Node{scalar}})
		encoded, _ := spec.MarshalJSON()
		fromJSON, errJSON := parse(string(encoded))
		fromFlow, errFlow := config.ParseValue(spec.String(), input.Position{})
		fromSpec, errSpec := config.Expand(config.NewScalar(config.Contract(spec), input.Position{}))
		alone, errAlone := config.ParseValue(scalar.String(), input.Position{})
		if errJSON != nil || errFlow != nil || errSpec != nil || errAlone != nil {
			t.Fatal(errJSON, errFlow, errSpec, errAlone)
		}
		for _, got := range []*config.Node{fromJSON, fromFlow, fromSpec} {
			if got.Get("plain").Text != scalar.Text || got.Get("list").Items[0].Text != scalar.Text || alone.Text != scalar.Text {
				t.Fatalf("%q came back as %v and %q", scalar.Text, got, alone.Text)
			}
		}
	})
}

func TestSlipsAreNamed(t *testing.T) {
	deep := func(n int, inside string) string { return strings.Repeat("[", n) + inside + strings.Repeat("]", n) }
	for text, want := range map[string]string{
		"a: {work: 1,5Gf}": `f:1: a mark in "1,5Gf"`, "a:\n  b: [1,000]": `f:2: a mark in "1,000"`, "a:\n\tb: 1": "f:2: not valid YAML: the line is indented with a tab",
		"a: 1\nb: [1,\n2\nc: 3": "f:2: not valid YAML", "a: 1\na: 2": `f:2: the key "a" is given twice`, "a: *.json": "in quotes", "a: &a [*a]": "inside its own anchor",
		"a:\u00a01\nb: 2": "no-break space", "// note\n{a: 1}": "not //", "```yaml\na: 1": "Markdown fence",
		"needs: !gpu": "f:1: the YAML tag !gpu", "a:\n  b: !include c": "f:2: the YAML tag !include", "a: !!binary aGk=": "!!binary", "a: &a {}\nb:\n  <<: *a\n  <<: *a": "f:4: the key << is given twice",
		"{\n\t\"a\": 1\n\t\"b\": 2\n}": "expected ',' or '}', by line 3", "{\"a\": 1, /* c */\n\"b\": 2}": "f:1: a comment begins with #, not /*", "{}\n{}": "f:2: not valid YAML: text follows",
		"a: 1\nb:2\nc: 3": "f:2: not valid YAML: expected a key, a colon and a space", "a: 1\n  b: 2": "f:2: not valid YAML: a key cannot begin here", "a:\n  b: 1\n c: 2": "indented like",
		"a: 1\n---\nb: 2": "f:3: a second YAML document", "a: 1\nb: \x07": "f:2: not valid YAML", deep(101, ""): "100 deep", "a: " + strings.Repeat("[", 1e6): "100 deep",
		"a: &a " + deep(60, "") + "\nb: " + deep(60, "*a"):                                 "f:2: values are nested",
		"a: &a " + strings.Repeat("x", 1e5) + "\nb: [" + strings.Repeat("*a,", 4000) + "]": "aliases expand",
	} {
		if _, err := parse(text); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q gives %v, want %q", text, err, want)
		}
	}
	if _, err := config.Expand(config.NewScalar("bag:tasks=1,000", input.Position{})); err == nil || !strings.Contains(err.Error(), "thousands") {
		t.Errorf("got %v", err)
	}
}

func TestYAMLAsPeopleWriteIt(t *testing.T) {
	for text, want := range map[string]string{
		"a: [1,2,10,100]": "{a: [1, 2, 10, 100]}", "a: {0: 1,8h: 2}": "{a: {0: 1, 8h: 2}}", "%YAML 1.2\n---\na: no\n---\n": "{a: no}", "a: ~\nb: '~'": `{a: null, b: "~"}`,
		"a: [pso:n=1, x?.json]": `{a: ["pso:n=1", "x?.json"]}`, "a: 1 GB/s # fast": `{a: "1 GB/s"}`, "a: 010": "{a: 010}", "a: '-'": `{a: "-"}`,
		"# note\n\n%YAML 1.2\n---\na: !!str 1": "{a: 1}",
	} {
		if node, err := parse(text); err != nil || node.String() != want {
			t.Errorf("%q gives %v, %v; want %s", text, node, err, want)
		}
	}
}

// FuzzSpec is for the values of flags. The command that repeats a run spells them anew.
func FuzzSpec(f *testing.F) {
	f.Add(`pso:n=1e2, cpus=[1,2],base="heft:a=1,b=2",off.watts=2`)
	f.Add(`[{name: a, tags: [x, 'y z']}, null]`)
	f.Fuzz(func(t *testing.T, text string) {
		node, err := config.ParseValue(strings.ReplaceAll(strings.ToValidUTF8(text, "?"), "\ufffd", "?"), input.Position{})
		if err == nil {
			node, err = config.Expand(node)
		}
		if err != nil {
			if !input.IsError(err) {
				t.Fatal(err)
			}
			return
		}
		if again, err := config.ParseValue(node.String(), input.Position{}); err != nil || again.String() != node.String() {
			t.Fatalf("%v came back as %v, %v", node, again, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("a: &x [1, {b: 2}]\nc: *x\nd: |\n  text\n")
	f.Add(`{"a": [1, null, "x"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if node, err := parse(text); err == nil && node == nil || err != nil && !input.IsError(err) {
			t.Errorf("got %v, %v", node, err)
		}
	})
}

func TestInvalidTextHarmsOnlyAValue(t *testing.T) {
	node, err := config.Parse(&input.File{Path: "f", Text: []byte("# caf\xe9\nsite: Plzeň # \x92\n")})
	if err != nil || node.Get("site").Text != "Plzeň" {
		t.Errorf("got %v, %v", node, err)
	}
	for _, text := range []string{"a: 1\nsite: Plze\xf2\n", "{\"a\": 1,\n\"Plze\xf2\": 2}"} {
		if _, err := config.Parse(&input.File{Path: "f", Text: []byte(text)}); err == nil || !strings.HasPrefix(err.Error(), "f:2: \"Plze\ufffd\" is not valid text") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
