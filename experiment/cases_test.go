package experiment_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/verify"
	"github.com/gridloom/gridloom/traces"
)

// TestCases runs the scenarios in testdata. Their comments say what must come out, and each run must pass the audit:
//
//	# with --broker cpop             begins another run, with these flags
//	# expect makespan = 86           a column of runs; null, or another column, too
//	# expect tasks[a].finish = 39    a column of the last row with that name
//	# expect transfers = finish.csv  the finish of every transfer
//	# expect error ~ cycle           a refusal of the input, whose message matches
//	# expect warning ~ rejected      a warning that matches
func TestCases(t *testing.T) {
	err := filepath.WalkDir("testdata", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".yaml" {
			for _, block := range readCase(t, path) {
				t.Run(filepath.ToSlash(path)+block.flags, block.run)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

type caseBlock struct {
	path, flags string
	expects     []string
}

func readCase(t *testing.T, path string) []caseBlock {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	blocks := []caseBlock{{path: path}}
	for _, match := range regexp.MustCompile(`(?m)^# (with|expect) (.*?)\s*$`).FindAllStringSubmatch(string(text), -1) {
		last := &blocks[len(blocks)-1]
		switch {
		case match[1] == "expect":
			last.expects = append(last.expects, match[2])
		case last.expects == nil:
			last.flags = " " + match[2]
		default:
			blocks = append(blocks, caseBlock{path: path, flags: " " + match[2]})
		}
	}
	if blocks[len(blocks)-1].expects == nil {
		t.Fatalf("%s expects nothing", path)
	}
	return blocks
}

func (b caseBlock) run(t *testing.T) {
	scenario := experiment.Scenario{File: b.path}
	for flags := regexp.MustCompile(`'[^']*'|\S+`).FindAllString(b.flags, -1); len(flags) > 0; flags = flags[2:] {
		scenario.Set = append(scenario.Set, strings.TrimPrefix(flags[0][2:]+"="+strings.Trim(flags[1], "'"), "set="))
	}
	var detail traces.Detail
	var warnings []string
	result, err := experiment.Run(t.Context(), scenario, experiment.Options{Detail: &detail, Warn: func(w string) { warnings = append(warnings, w) }})
	if pattern, refused := strings.CutPrefix(b.expects[0], "error ~ "); refused {
		if !experiment.IsInputError(err) {
			t.Fatalf("got %v, want the input refused", err)
		}
		mustMatch(t, strings.ReplaceAll(err.Error(), b.path, "FILE"), pattern)
		return
	} else if err != nil {
		t.Fatal(err)
	}
	mustVerify(t, scenario, result.Run, &detail)
	for _, expect := range b.expects {
		if pattern, ok := strings.CutPrefix(expect, "warning ~ "); ok {
			mustMatch(t, strings.Join(warnings, "\n"), pattern)
			continue
		}
		name, want, _ := strings.Cut(strings.Replace(expect, " <= ", " = ", 1), " = ")
		if name == "transfers" {
			checkFinishes(t, detail.Transfers, filepath.Join(filepath.Dir(b.path), want))
			continue
		}
		got, found := lookUp(name, result.Run, detail)
		if other, ok := lookUp(want, result.Run, detail); ok {
			want = other
		}
		x, errGot := strconv.ParseFloat(got, 64)
		y, errWant := strconv.ParseFloat(want, 64)
		if strings.Contains(expect, " <= ") {
			x = max(x, y)
		}
		if !found || got != want && (errGot != nil || errWant != nil || !(math.Abs(x-y) <= 1e-9*y)) {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}

func mustVerify(t *testing.T, s experiment.Scenario, run traces.Run, detail *traces.Detail) {
	catalog, err := scenario.NewCatalog(nil)
	if err != nil {
		t.Fatal(err)
	}
	resolver := scenario.NewResolver(catalog, nil)
	document, err := resolver.Load(scenario.Source(s))
	if err != nil {
		t.Fatal(err)
	}
	setup, err := resolver.Resolve(document)
	if err != nil {
		t.Fatal(err)
	}
	for _, violation := range verify.Run(setup, run, detail) {
		t.Error(violation)
	}
}

// mustMatch takes lookaheads, which Go lacks, as patterns that must all match.
func mustMatch(t *testing.T, text, pattern string) {
	t.Helper()
	patterns := []string{pattern}
	if inner, ok := strings.CutPrefix(pattern, "(?="); ok {
		patterns = strings.Split(strings.TrimSuffix(inner, ")"), ")(?=")
	}
	for _, p := range patterns {
		if !regexp.MustCompile("(?is)" + p).MatchString(text) {
			t.Errorf("%q does not match %q", text, p)
		}
	}
}

func lookUp(name string, run traces.Run, detail traces.Detail) (text string, found bool) {
	cell := regexp.MustCompile(`^(jobs|tasks|transfers|hosts|stores|vms|sites)\[(.+)\]\.(\w+)$`).FindStringSubmatch(name)
	if figure, isAdded := run.Own[name]; isAdded {
		return fmt.Sprint(figure), true
	} else if cell == nil {
		return column(reflect.ValueOf(run), "json", name)
	}
	rows := map[string]reflect.Value{
		"jobs": reflect.ValueOf(detail.Jobs), "tasks": reflect.ValueOf(detail.Tasks), "transfers": reflect.ValueOf(detail.Transfers), "hosts": reflect.ValueOf(detail.Hosts), "stores": reflect.ValueOf(detail.Stores), "vms": reflect.ValueOf(detail.VMs),
		"sites": reflect.ValueOf(detail.Sites),
	}[cell[1]]
	for _, row := range rows.Seq2() {
		if key, _ := column(row, "parquet", strings.TrimSuffix(cell[1], "s")); key == cell[2] {
			text, found = column(row, "parquet", cell[3])
		}
	}
	return text, found
}

func column(row reflect.Value, tag, name string) (string, bool) {
	for _, field := range reflect.VisibleFields(row.Type()) {
		if key, _, _ := strings.Cut(field.Tag.Get(tag), ","); key == name {
			text, err := json.Marshal(row.FieldByIndex(field.Index).Interface())
			return strings.NewReplacer(`"`, "", `\u003e`, ">").Replace(string(text)), err == nil
		}
	}
	return fmt.Sprint("no column ", name), false
}

// The finishes come from exact rational arithmetic, and agree with SimGrid 3.32.
func checkFinishes(t *testing.T, transfers []traces.Transfer, path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || len(records) != len(transfers)+1 {
		t.Fatalf("%d transfers for %d lines: %v", len(transfers), len(records), err)
	}
	want := map[string]float64{}
	for _, record := range records[1:] {
		if want[record[0]], err = strconv.ParseFloat(record[1], 64); err != nil {
			t.Fatal(err)
		}
	}
	for _, row := range transfers {
		if end := want[row.Transfer]; !(math.Abs(row.Finish-end) <= 1e-6*(end-row.Start)+1e-11*end) {
			t.Errorf("%s ends at %v, want %v", row.Transfer, row.Finish, end)
		}
	}
}
