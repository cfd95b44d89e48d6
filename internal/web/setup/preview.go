package setup

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"path/filepath"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep"
	"github.com/gridloom/gridloom/internal/web/setup/diagram"
	"github.com/gridloom/gridloom/internal/web/view"
)

// A draft is a scenario in the editor.
type draft struct {
	Text string `json:"text"`
	Path string `json:"path"` // that it has or would have
}

// A preview is what is known of a scenario before it runs. A mistake in the scenario is
// part of it, as the platform can be drawn while a broker's name is half typed.
type preview struct {
	Problem  *view.Problem    `json:"problem,omitempty"`
	Warnings []string         `json:"warnings"`
	Runs     int64            `json:"runs"`
	Command  string           `json:"command"`
	SaveAs   string           `json:"save_as,omitempty"`  // the file that the command needs, unless the draft's own has this very text
	Platform *diagram.Diagram `json:"platform,omitempty"` // of the first run, as is the workload
	Workload *diagram.Diagram `json:"workload,omitempty"`
}

func previewOf(r *http.Request, env *view.Env) (*preview, error) {
	var d draft
	if err := view.Read(r, &d); err != nil {
		return nil, err
	}
	path, err := view.Path(d.Path)
	if err != nil {
		return nil, err
	}
	p := &preview{Warnings: []string{}}
	if err := p.fill(r.Context(), env.Catalog, path, d.Text); err != nil {
		p.Problem = view.ProblemOf(err)
		p.Problem.File = filepath.ToSlash(p.Problem.File)
	}
	verb := "sweep"
	if p.Runs == 1 {
		verb = "run"
	}
	out := freeStem(path)
	if saved, err := beginning(d.Path, len(d.Text)+1); err != nil || saved != d.Text {
		path = out + ".yaml"
		p.SaveAs = filepath.ToSlash(path)
	}
	p.Command = env.RunCommand(verb, path, "--out", out)
	return p, nil
}

func (p *preview) fill(ctx context.Context, catalog *scenario.Catalog, path, text string) error {
	resolver := scenario.NewResolver(catalog, func(warning string) { p.Warnings = append(p.Warnings, warning) })
	document, err := scenario.Unsaved(path, text)
	if err != nil {
		return err
	}
	plan, err := sweep.PlanOf(resolver, document)
	if err != nil {
		return err
	}
	p.Runs = plan.Runs
	isCut := false
	err = plan.CheckPart(func(w *entities.Workload) *entities.Workload { return diagram.Sample(w, &isCut) })
	if isCut {
		p.Warnings = append(p.Warnings, "The workload is long, so only its beginning has been checked.")
	}
	return cmp.Or(err, p.draw(ctx, resolver, plan))
}

func (p *preview) draw(ctx context.Context, resolver *scenario.Resolver, plan *sweep.Plan) error {
	first, err := plan.Point(0)
	if err != nil || ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	}
	setup, err := resolver.Resolve(first.Document)
	if err != nil {
		return err
	}
	p.Platform = diagram.OfPlatform(setup.Platform)
	p.Workload, err = diagram.OfWorkload(setup.Workload)
	return err
}

// figureOf draws the query's part of a draft.
func figureOf(r *http.Request, env *view.Env) (view.File, error) {
	part := r.URL.Query().Get("part")
	return view.Figure(r, part, func(w io.Writer, format figure.Format) error {
		p, err := previewOf(r, env)
		if err != nil {
			return err
		}
		drawn, known := map[string]*diagram.Diagram{"platform": p.Platform, "workload": p.Workload}[part]
		if !known {
			return input.Position{}.Locate(input.Unknown("part", part, []string{"platform", "workload"}))
		} else if drawn == nil {
			return p.Problem
		}
		return drawn.Write(w, format)
	})
}
