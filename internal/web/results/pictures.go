package results

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/sweep/groups"
	"github.com/gridloom/gridloom/internal/web/view"
	"github.com/gridloom/gridloom/traces"
)

// A picture is a figure of `simrun plot`.
type picture struct {
	Name    string     `json:"name"`
	Title   string     `json:"title"`
	Caption string     `json:"caption"`
	Flags   url.Values `json:"flags"`
	Command string     `json:"command"`

	SVG   string         `json:"svg,omitempty"`
	Table *compare.Table `json:"table,omitempty"` // in its place
	Bold  [][]bool       `json:"bold,omitempty"`  // by its rows and columns
	LaTeX string         `json:"latex,omitempty"`
	Empty string         `json:"empty,omitempty"` // why it has neither
}

func (s *server) plotCommand(dir, name, extension string, flags url.Values) string {
	return s.env.Command(append(words(flags, "plot", dir, name), "--out", name+"."+extension)...)
}

func (s *server) pictureOf(f figure.Figure, dir string, flags url.Values) picture {
	p := picture{Name: f.Name, Title: f.Title, Caption: f.Caption, Flags: flags, Command: s.plotCommand(dir, f.Name, "pdf", flags)}
	var svg strings.Builder
	if err := f.Write(&svg, figure.SVG, figure.Size{}); err != nil {
		p.Empty = err.Error()
	}
	p.SVG = svg.String()
	return p
}

// sweepFigure draws "figure". It takes those of plot's flags that go with it.
func (s *server) sweepFigure(taken *snapshot, query url.Values) (none picture, _ error) {
	name := query.Get("figure")
	flags := only(query, "metric", "baseline", "where", "maximize", "minimize", "label", map[string]string{"curve": "by", "heatmap": "by", "pareto": "pareto"}[name])
	sweep, err := taken.where(flags["where"])
	if err != nil {
		return none, err
	}
	labels, err := figure.NewLabels(flags["label"])
	if err != nil {
		return none, err
	}
	options := optionsOf(flags)
	by, metrics := options.By, list([]string{cmp.Or(options.Metric, sweep.Leading(options.By...))})
	if len(metrics) == 0 || len(metrics) > 1 && name != "table" {
		return none, input.Position{}.Errorf("a figure takes one metric, and the table one or more")
	}
	flags.Set("metric", strings.Join(metrics, ","))
	columns := make([]*figure.Comparison, len(metrics))
	for i, metric := range metrics {
		options.Metric, options.By = metric, nil
		if columns[i], err = figure.Compare(sweep, taken.palette, options); err != nil {
			return none, err
		}
		columns[i].WithLabels(labels)
	}
	if name == "table" {
		return s.tableOf(columns, taken.dir, flags)
	} else if len(by) > 0 {
		flags.Set("by", strings.Join(by, ","))
	}
	drawn, err := draw(columns[0], name, by)
	if err != nil {
		return none, err
	}
	return s.pictureOf(drawn, taken.dir, flags), nil
}

func draw(c *figure.Comparison, name string, by []string) (none figure.Figure, _ error) {
	switch {
	case name == "curve" && len(by) == 1:
		return c.Curve(by[0])
	case name == "heatmap" && len(by) == 2:
		return c.Heatmap(by[0], by[1])
	case name == "curve", name == "heatmap":
		return none, input.Position{}.Errorf("a curve is against one parameter, and a heat map is over two")
	case name == "pareto":
		return c.Front()
	}
	figures, why := c.Figure(name)
	if why != "" {
		return none, input.Position{}.Errorf("there is nothing to draw: %s", why)
	} else if figures == nil {
		return none, input.Position{}.Errorf("a sweep has no figure %.40q", name)
	}
	return figures[0], nil
}

func (s *server) tableOf(columns []*figure.Comparison, dir string, flags url.Values) (picture, error) {
	summary, err := figure.Table(columns...)
	if err != nil {
		return picture{}, err
	}
	bold := make([][]bool, len(summary.Brokers))
	for row := range bold {
		bold[row] = []bool{false}
		for _, column := range summary.Columns {
			bold[row] = append(bold[row], column.IsBest(row))
		}
	}
	var latex strings.Builder
	err = summary.WriteLaTeX(&latex)
	return picture{
		Name: "table", Title: summary.Title, Caption: summary.Note, Flags: flags, Command: s.plotCommand(dir, "table", "tex", flags),
		Table: new(summary.Table()), Bold: bold, LaTeX: latex.String(),
	}, err
}

// runFigures draws all that a run has. That of a million tasks takes a gigabyte, so it does not outlive its request.
func (s *server) runFigures(r *http.Request) ([]picture, error) {
	dir, err := view.Path(r.URL.Query().Get("dir"))
	if err != nil {
		return nil, err
	}
	id, err := count(r.URL.Query(), "run")
	if err != nil {
		return nil, err
	}
	return s.picturesOfRun(dir, int64(id))
}

func (s *server) picturesOfRun(dir string, id int64) ([]picture, error) {
	result, err := traces.Open(dir)
	if err != nil {
		return nil, err
	}
	read, err := timeline.Read(result, id, s.env.Catalog, timeline.Window{})
	if err != nil {
		return nil, err
	}
	colors, err := figure.NewColoring(read, "")
	if err != nil {
		return nil, err
	}
	figures := figure.OfRun(read, colors)
	if result.Has("jobs") {
		jobs, err := groups.OfRun(result, id)
		if err != nil {
			return nil, err
		}
		figures = append(figures, figure.Responses(jobs)...)
	}
	pictures, flags := []picture{}, url.Values{}
	if isSweep(&result.Manifest) {
		flags.Set("run", strconv.FormatInt(id, 10))
	}
	for _, f := range figures {
		if f.Name == "gantt" { // the page has a timeline in its place, so it is only for saving
			pictures = append(pictures, picture{Name: f.Name, Title: f.Title, Flags: flags, Command: s.plotCommand(dir, f.Name, "pdf", flags)})
			continue
		}
		pictures = append(pictures, s.pictureOf(f, dir, flags))
	}
	return pictures, nil
}
