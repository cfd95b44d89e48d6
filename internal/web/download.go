package web

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/web/child"
	"github.com/gridloom/gridloom/internal/web/view"
)

// download returns a handler that has produce make a file of the result that a request names.
func download(produce func(ctx context.Context, dir string, options url.Values) (view.File, error)) http.HandlerFunc {
	return view.Files(func(r *http.Request) (view.File, error) {
		options := r.URL.Query()
		dir, err := view.Path(options.Get("dir"))
		if err != nil {
			return view.File{}, err
		}
		maps.DeleteFunc(options, func(key string, _ []string) bool { return key == "dir" || key == "token" || key == "download" })
		return produce(r.Context(), dir, options)
	})
}

func (s *server) figure(ctx context.Context, dir string, options url.Values) (view.File, error) {
	name, format := options.Get("figure"), options.Get("format")
	if options.Del("figure"); name == "table" {
		format = cmp.Or(format, "tex")
	}
	format = cmp.Or(format, "svg")
	if name == "" {
		return view.File{}, input.Position{}.Errorf("the request names no figure")
	} else if view.FigureTypes[format] == "" {
		return view.File{}, input.Position{}.Locate(input.Unknown("format", format, slices.Sorted(maps.Keys(view.FigureTypes))))
	}
	options.Set("format", format)
	flags, err := s.flags("plot", options)
	if err != nil {
		return view.File{}, err
	}
	var drawn bytes.Buffer
	err = s.draw(ctx, slices.Concat([]string{"plot"}, flags, []string{"--", dir, name}), &drawn)
	// The policy would keep a browser from showing a PDF.
	return view.File{Name: name + "." + format, Type: view.FigureTypes[format], Content: drawn.Bytes(), Download: format == "pdf"}, err
}

func (s *server) report(ctx context.Context, dir string, options url.Values) (view.File, error) {
	flags, err := s.flags("report", options)
	if err != nil {
		return view.File{}, err
	}
	scratch, remove := s.launcher.Scratch()
	defer remove()
	page := filepath.Join(scratch, "report.html")
	if _, err := s.folder.Stat(scratch); err != nil {
		return view.File{}, view.Errorf(http.StatusForbidden, "a report needs a temporary file in %s, which cannot be written", child.OwnFolder)
	} else if err := s.draw(ctx, slices.Concat([]string{"report", "--out", page}, flags, []string{"--", dir}), nil); err != nil {
		return view.File{}, err
	}
	content, err := s.folder.ReadFile(page)
	return view.File{Name: "report.html", Type: view.HTML, Content: content}, err
}

// flags turns options into words of the form --name=value, in which no value can pass for another flag.
func (s *server) flags(command string, options url.Values) (words []string, _ error) {
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if !slices.Contains(s.Flags[command], name) {
			return nil, input.Position{}.Locate(input.Unknown("option", name, s.Flags[command]))
		}
		for _, value := range options[name] {
			words = append(words, "--"+name+"="+value)
		}
	}
	return words, nil
}

// draw runs a command within the limit of a question.
func (s *server) draw(ctx context.Context, args []string, stdout io.Writer) error {
	if slices.ContainsFunc(args, func(word string) bool { return strings.ContainsRune(word, 0) }) {
		return input.Position{}.Errorf("an option has a zero byte")
	}
	select {
	case s.drawing <- struct{}{}:
		defer func() { <-s.drawing }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if !s.enlist() {
		return view.ErrStopping
	}
	defer s.children.Done()
	ctx, cancel := s.inViewTime(ctx)
	defer cancel()
	var log child.Log
	state, err := s.launcher.Run(ctx, child.Command{Args: args, Stdout: stdout, Stderr: &log})
	if err := cmp.Or(context.Cause(ctx), err); err != nil || state.Success() {
		return err
	}
	const badInput = 2
	cause, reported := log.Cause(state)
	if reported && state.ExitCode() == badInput {
		cause, _, _ = strings.Cut(cause, "\nRun '")
		return view.Errorf(http.StatusBadRequest, "%s", cause)
	}
	return view.Errorf(http.StatusBadGateway, "%s", cause)
}
