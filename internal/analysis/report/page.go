package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/base/version"
)

//go:embed assets
var assets embed.FS

// A page holds plain text, which the template escapes, and figures, which escape their own.
type page struct {
	Title, Subtitle string
	Facts           []fact
	Warnings        []string
	Sections        []section
}

type fact struct{ Label, Value, Note string }

// A section shows those of its parts that it has, in this order.
type section struct {
	Title    string
	Notes    []string
	Warnings []string
	Gantt    *ganttChart
	Pictures []picture
	Repeat   *repeat
	Command  string
	Tables   []table
	Code     string
	Folds    []section // closed at first
}

type picture struct {
	Title, Caption string
	SVG            template.HTML
	Command        string // that writes it as a file
	Wide           bool
}

type table struct {
	Title, Note string
	Header      []string
	Rows        [][]string
	Text        int // so many columns at the left are words; the others are numbers
	bold        func(row, column int) bool
}

// IsBold is for the template.
func (t table) IsBold(row, column int) bool { return t.bold != nil && t.bold(row, column) }

// pictureWidth shows 7 pt text at about 12 pixels in half of the page.
const pictureWidth = 115 * vg.Millimeter

func (s *source) picture(f figure.Figure, flags ...string) picture {
	size, wide := figure.Size{Width: pictureWidth}, f.Width > pictureWidth
	if wide {
		size.Width *= 2.05
	}
	return picture{f.Title, f.Caption, template.HTML(f.Inline(size)), s.plotCommand(f, flags), wide}
}

// plotCommand names the file after what it shows, so that the commands of one page do not clash.
func (s *source) plotCommand(f figure.Figure, flags []string) string {
	name := f.Name
	for flag := range slices.Chunk(flags, 2) {
		if slices.Contains([]string{"--run", "--metric", "--by", "--pareto", "--claims"}, flag[0]) {
			name += "-" + strings.NewReplacer(",", "-", "/", "-", " ", "-", ":", "").Replace(flag[1])
		}
	}
	return s.plotTo(name+".pdf", f.Name, flags)
}

func (s *source) plotTo(file, name string, flags []string) string {
	args := append([]string{name}, flags...)
	for _, label := range s.Labels {
		args = append(args, "--label", label)
	}
	return s.command("plot", append(args, "--out", file)...)
}

func (p *page) write(w io.Writer) error {
	style, script := asset("page.css"), asset("report.js")
	layout, err := template.New("page").Funcs(template.FuncMap{"legible": legible}).Parse(asset("page.html"))
	if err != nil {
		return err
	}
	return layout.Execute(w, struct {
		*page
		Policy, Version string
		Style           template.CSS
		Script          template.JS
	}{
		p, fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'", hash(style), hash(script)),
		version.String(), template.CSS(style), template.JS(script),
	})
}

// asset returns a file with the line ends that a browser gives it before it checks the hash.
func asset(name string) string {
	content, err := assets.ReadFile("assets/" + name)
	if err != nil {
		panic(err) // it is compiled in
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func hash(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func legible(s string) string { return text.Printable(strings.ToValidUTF8(s, "\ufffd")) }

// clip shortens a user's text, so that no name can swell a page.
func clip(s string, most int) string {
	if len(s) <= most {
		return s
	}
	return strings.ToValidUTF8(s[:most], "") + "…"
}
