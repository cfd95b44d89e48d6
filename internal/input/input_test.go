package input_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/gridloom/gridloom/internal/input"
)

func zipped(text string) string {
	var data bytes.Buffer
	w := gzip.NewWriter(&data)
	_, _ = w.Write([]byte(text)) // to memory
	_ = w.Close()
	return data.String()
}

const clean = "name,cores\n\ncafé,2\n"

func savedForms() []string {
	in := func(e encoding.Encoding) string {
		text, _ := e.NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n")) // each has an é
		return text
	}
	return []string{
		clean, "\ufeff" + clean, clean + "\x1a", strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, "\n", "\r\r\n"),
		in(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)), in(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
	}
}

func TestEveryWayOfSavingGivesOneText(t *testing.T) {
	for _, saved := range savedForms() {
		for _, stored := range []string{saved, zipped(saved), zipped(saved[:5]) + zipped(saved[5:])} {
			if file, err := input.NewFile("f", []byte(stored)); err != nil || string(file.Text) != clean {
				t.Errorf("%q gives %+v, %v", saved, file, err)
			}
		}
	}
}

func TestInvalidTextIsRefusedOutsideComments(t *testing.T) {
	for stored, want := range map[string]string{
		"# caf\xe9\nPlzeň\n": "<nil>", "\ufeff# caf\xe9\nPlzeň\ncaf\xe9\n": `f:3: "caf\xe9" is not valid text`, "\xff\xfea\x00\n\x00b": "f:2: ",
	} {
		file, err := input.NewFile("f", []byte(stored))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(file.CheckText(func(line []byte) bool { return line[0] == '#' })); !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %s, want %s", stored, got, want)
		}
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	whole := zipped(strings.Repeat(clean, 9))
	for stored, want := range map[string]string{
		"": "is empty", "\ufeff \r\n": "is empty", zipped(""): "is empty", whole[:len(whole)-9]: "gzip data is truncated", "\x1f\x8b": "gzip data is truncated",
		"PK\x03\x04\x14\x00log.swf": "unpack an archive", "i\x00d\x00": "save text as UTF-8", "\xff\xfe\x00\x00a\x00\x00\x00": "zero byte", zipped(whole): "zero byte",
		strings.Repeat("a\n", 3000) + "\x00": "f:3001: this is not UTF-8 text",
	} {
		path := filepath.Join(t.TempDir(), "f")
		if err := os.WriteFile(path, []byte(stored), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := input.Read(path); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %q", stored, err, want)
		}
	}
	if _, err := input.Read(t.TempDir()); err == nil || !strings.Contains(err.Error(), "a folder") {
		t.Errorf("a folder gives %v", err)
	}
}

func TestAGzipBombIsRefusedEarly(t *testing.T) {
	bomb := strings.Repeat(zipped(strings.Repeat("1\n", 1<<19)), 4096) // 4 GiB
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := input.NewFile("f", []byte(bomb))
	runtime.ReadMemStats(&after)
	if spent := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), "200 times") || spent > 200<<20 {
		t.Errorf("got %v after allocating %d bytes", err, spent)
	}
}

func TestLongLines(t *testing.T) {
	line := strings.Repeat("x", 16<<20)
	if err := (&input.File{Path: "f", Text: []byte("a\n" + line + "\nb")}).CheckLines(); err != nil {
		t.Error(err)
	}
	if err := (&input.File{Path: "f", Text: []byte("a\n" + line + "x\n")}).CheckLines(); err == nil || !strings.HasPrefix(err.Error(), "f:2:") {
		t.Errorf("got %v", err)
	}
}

func TestFigures(t *testing.T) {
	for text, want := range map[string]string{
		"1.000 2.5": "[1 2.5]", "1,5 2": "[1.5 2]", "1,000 0,125": "[1 0.125]", "1234,567 1,250": "[1234.567 1.25]", "x inf 1,2,3": "[NaN NaN NaN]",
		"7 1,000": `line 2: a mark in "1,000"`, "1,000 1,5 2.5": `line 1: a mark in "1,000"`, "1,5 1.000": `line 2: the point in "1.000"`,
	} {
		var figures input.Figures
		var read []float64
		for i, word := range bytes.Fields([]byte(text)) {
			read = append(read, figures.Read(word, i+1))
		}
		got := fmt.Sprint(read)
		if err := figures.Check(); err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

// Readers decode a valid text that has been decoded, and rely on getting the same.
func FuzzDecode(f *testing.F) {
	for _, saved := range savedForms() {
		f.Add([]byte(saved))
	}
	f.Add([]byte(zipped(clean)))
	f.Fuzz(func(t *testing.T, stored []byte) {
		file, err := input.NewFile("f", stored)
		if err != nil {
			if !input.IsError(err) {
				t.Fatal(err)
			}
			return
		} else if file.CheckText(nil) != nil || bytes.HasPrefix(file.Text, []byte("\ufeff")) {
			return
		}
		if again, err := input.NewFile("f", file.Text); err != nil || !bytes.Equal(again.Text, file.Text) {
			t.Fatalf("%q became %+v, %v", file.Text, again, err)
		}
	})
}
