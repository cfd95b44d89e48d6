package story

import (
	"cmp"
	"io"
	"net/http"
	"strconv"

	"github.com/gridloom/gridloom/internal/analysis/explain"
	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/web/view"
)

type gap struct {
	*explain.Comparison
	Titles  []string `json:"titles"`
	Verdict string   `json:"verdict"`
	Mark    *mark    `json:"mark"`
	Metrics []string `json:"metrics"` // that can be split
	Command string   `json:"command"` // to which the page adds the flags of a figure
}

type mark struct {
	At    float64 `json:"at"`
	Label string  `json:"label"`
}

func (c *cache) comparisonOf(r *http.Request) (*subject, []*timeline.Log, *explain.Comparison, error) {
	if r.FormValue("b") == "" {
		return nil, nil, nil, input.Position{}.Errorf("the request names no second run, b")
	}
	s, logs, err := c.subjectOf(r, true)
	if err != nil {
		return nil, nil, nil, err
	}
	a, b := s.sides[0].run, s.sides[1].run
	metric := cmp.Or(r.FormValue("metric"), explain.Metrics(a, b)[0])
	comparison, err := s.comparisons.get(r.Context(), metric, func() (*explain.Comparison, error) { return explain.Compare(a, b, metric) })
	return s, logs, comparison, err
}

// gap compares two runs. Its parameter is metric.
func (c *cache) gap(r *http.Request) (*gap, error) {
	s, logs, comparison, err := c.comparisonOf(r)
	if err != nil {
		return nil, err
	}
	titles := titlesOf(logs)
	return &gap{
		comparison, titles, comparison.Verdict(titles[0], titles[1]), (*mark)(comparison.Mark()),
		explain.Metrics(s.sides[0].run, s.sides[1].run), c.command(s, "--metric", comparison.Metric),
	}, nil
}

func (c *cache) command(s *subject, flags ...string) string {
	words, again := []string{"explain", s.keys[0].dir}, false
	if last := s.keys[len(s.keys)-1]; last.dir != words[1] {
		words = append(words, last.dir)
	}
	for _, key := range s.keys {
		words, again = append(words, "--run", strconv.FormatInt(key.id, 10)), again || key.again
	}
	if words = append(words, flags...); again {
		return c.env.RunCommand(append(words, "--decisions")...)
	}
	return c.env.Command(words...)
}

// figure draws what `explain --figure` does. Its parameters are format, color, from and to.
func (c *cache) figure(r *http.Request) (view.File, error) {
	return view.Figure(r, "explain", func(w io.Writer, format figure.Format) error {
		window, err := windowOf(r)
		if err != nil {
			return err
		}
		s, _, comparison, err := c.comparisonOf(r)
		if err != nil {
			return err
		}
		drawn, err := explain.Figure([]*timeline.Chart{s.sides[0].chart(), s.sides[1].chart()}, window, r.FormValue("color"), comparison.Mark())
		if err != nil {
			return err
		}
		return drawn.Write(w, format, figure.Size{})
	})
}
