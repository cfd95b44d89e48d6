package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
)

func sample(names ...string) Figure {
	chart := Chart{X: Axis{Label: "Tasks", Min: 10, Max: 1e4, Log: true}, Y: Axis{Label: "Makespan", Unit: Seconds, Max: float64(len(names)) + 2}}
	for i, name := range names {
		chart.Legend = append(chart.Legend, Key{Label: name, Style: Series(i)})
	}
	chart.Draw = func(f Frame) {
		for i := range names {
			xs, y := []float64{10, 1e4}, float64(i)
			f.Band(veil(Series(i).Color), xs, []float64{y, y}, []float64{y + 1, y + 3})
			f.Line(Series(i), xs, []float64{y + 0.5, y + 2})
			f.Mark(Series(i), 10, y+0.5)
		}
	}
	return New("sample", names[0], "", chart)
}

func written(t *testing.T, f Figure, format Format, size Size) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := f.Write(&file, format, size); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// texts returns what an SVG says, and fails unless it is XML of paths and text alone.
func texts(t *testing.T, f Figure) (all []string) {
	t.Helper()
	svg := written(t, f, SVG, Size{})
	if bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("Inf")) {
		t.Errorf("%s has a coordinate that is no number", f.Name)
	}
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return all
		} else if err != nil {
			t.Fatal(err)
		}
		if start, ok := token.(xml.StartElement); ok && !slices.Contains([]string{"svg", "path", "text"}, start.Name.Local) {
			t.Errorf("%s has an element %s", f.Name, start.Name.Local)
		}
		if data, ok := token.(xml.CharData); ok && string(data) != "\n" {
			all = append(all, string(data))
		}
	}
}

func TestNamesStayText(t *testing.T) {
	got := texts(t, sample(`"><script>x</script>`, "Plzeň & 東京", "a\x1b[2J\n\uffff"))
	for _, want := range []string{`"><script>x</script>`, "Plzeň & 東京", `a\x1b[2J\n[U+FFFF]`} {
		if !slices.Contains(got, want) {
			t.Errorf("no %q among %q", want, got)
		}
	}
	if got, want := (Canvas{face: typeface()}).legible("Plzeň λ 東"), "Plzeň λ [U+6771]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFilesAreTheSameEachTime(t *testing.T) {
	for _, format := range []Format{SVG, PDF, PNG} {
		f, size := sample("Plzeň", "b 🙂", "c"), Size{DPI: 72}
		if !bytes.Equal(written(t, f, format, size), written(t, f, format, size)) {
			t.Errorf("%s differs", format)
		}
	}
}

func TestPDFEmbedsItsFont(t *testing.T) {
	if pdf := written(t, sample("a"), PDF, Size{}); !bytes.Contains(pdf, []byte("/FontFile2")) || len(pdf) > 50e3 {
		t.Errorf("%d bytes, and no subset of a font", len(pdf))
	}
}

func TestPNGHasTheSizeAsked(t *testing.T) {
	image, err := png.Decode(bytes.NewReader(written(t, sample("a"), PNG, Size{3 * vg.Inch, 2 * vg.Inch, 100})))
	if err != nil || image.Bounds().Dx() != 300 || image.Bounds().Dy() != 200 {
		t.Errorf("got %v, %v", image.Bounds(), err)
	}
}

func TestSizesThatCannotBeDrawn(t *testing.T) {
	for _, size := range []Size{{Width: 20}, {Height: 20}, {DPI: 1e5}} {
		if err := sample("a").Write(io.Discard, PNG, size); err == nil {
			t.Errorf("%v was drawn", size)
		}
	}
}

func TestSeriesDifferWithoutColour(t *testing.T) {
	for i := range 45 {
		for j := range i {
			if a, b := Series(i), Series(j); a.Marker == b.Marker && slices.Equal(a.Dashes, b.Dashes) {
				t.Errorf("series %d and %d look alike", j, i)
			}
		}
	}
}

func TestTicks(t *testing.T) {
	for want, axis := range map[string]Axis{
		"t (s): 0 20 40 60 80 100":           {Unit: Seconds, Min: 3, Max: 97},
		"t (s): 20 40 60 80":                 {Unit: Seconds, Min: 3, Max: 97, Tight: true},
		"t (h): 0 5 10 15 20 25":             {Unit: Seconds, Max: 86400},
		"t (ms): 0 1 2 3 4 5":                {Unit: Seconds, Max: 0.005},
		"t (MJ): 0 10 20 30 40":              {Unit: Joules, Max: 4e7},
		"t (%): 0 20 40 60 80 100":           {Unit: Percent, Max: 1},
		"t (×10⁹): 0 1 2 3 4 5":              {Max: 5e9},
		"t: −0.2 −0.1 0.0 0.1 0.2 0.3":       {Min: -0.2, Max: 0.3},
		"t: 0 1 2":                           {Max: 2, Whole: true},
		"t: 90 95 100 105 110":               {Min: 100, Max: 100},
		"t: 0.0 0.2 0.4 0.6 0.8 1.0":         {Min: math.Inf(1), Max: math.Inf(-1)},
		"t (s): 100 1000 10,000 100,000 10⁶": {Unit: Seconds, Min: 100, Max: 1e6, Log: true},
		"t: 1 2 5 10 20":                     {Min: 1, Max: 30, Log: true},
	} {
		axis.Label = "t"
		s := axis.settle(5)
		got := []string{s.Label + ":"}
		for _, tick := range s.Ticks {
			got = append(got, tick.Label)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestExponentsAreRaisedDigits(t *testing.T) {
	if got := texts(t, sample("×10⁻⁹ s")); !slices.Equal(got[:3], []string{"×10", "−9", " s"}) {
		t.Error(got)
	}
}
