// Package web is the server of `simrun serve`. It is a gate that keeps files and supervises children. Only those
// build scenarios, load results or run users' code, so nothing that a request holds can end it.
package web

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/gridloom/gridloom/internal/base/version"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/internal/web/child"
	"github.com/gridloom/gridloom/internal/web/view"
)

// Options say what to serve.
type Options struct {
	Dir    string
	Port   int // 0 is any that is free
	Env    *view.Env
	Limits Limits
}

// Limits keep a scenario from taking the machine.
type Limits struct {
	Run, View time.Duration // of one run; of one question or figure
	Memory    int64         // in bytes, of each child
	Upload    int64         // in bytes
}

type server struct {
	Options
	token    string
	folder   *confined.Folder
	launcher child.Launcher

	life     context.Context // the children's
	children sync.WaitGroup

	// What is typed into the editor has a viewer of its own, so that it costs no loaded result.
	editing, viewing lane
}

// Serve tells ready the page's address, and serves until the context ends. It leaves no child running.
func Serve(ctx context.Context, options Options, ready func(url string) error) error {
	folder, err := confined.OpenFolder(options.Dir)
	if err != nil {
		return input.Position{File: options.Dir}.Errorf("cannot serve it: %w", errors.Unwrap(err))
	}
	defer folder.Close() //nolint:errcheck // nothing is written through it
	listener, err := listen(options.Port)
	if err != nil {
		return input.Position{}.Errorf("cannot listen on port %d (%w); choose another with --port, or any free one with --port 0", options.Port, errors.Unwrap(err))
	}
	life, end := context.WithCancel(ctx)
	s := &server{Options: options, token: rand.Text(), folder: folder, life: life}
	s.launcher = child.Launcher{Dir: folder.Dir, Scratch: folder.Dir, Memory: options.Limits.Memory}
	defer s.children.Wait()
	defer end()
	front := guarded(listener, s.token, s.routes())
	front.BaseContext = func(net.Listener) context.Context { return life }
	if err := ready(fmt.Sprintf("http://%s/?token=%s", listener.Addr(), s.token)); err != nil {
		return errors.Join(err, listener.Close())
	}
	context.AfterFunc(life, func() { _ = front.Close() })
	if err := front.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/", s.page)
	mux.Handle("/api/view/", s.proxy(&s.viewing))
	mux.Handle("/api/view/setup/", s.proxy(&s.editing))
	mux.Handle("GET /api/server", view.JSON(s.describe))
	return mux
}

type description struct {
	Folder  string             `json:"folder"`
	Version string             `json:"version"`
	Program string             `json:"program"`
	Limits  map[string]float64 `json:"limits"`
}

func (s *server) describe(*http.Request) (description, error) {
	return description{s.folder.Dir, version.String(), s.Env.Command(), map[string]float64{
		"run_seconds": s.Limits.Run.Seconds(), "view_seconds": s.Limits.View.Seconds(),
		"memory_bytes": float64(s.Limits.Memory), "upload_bytes": float64(s.Limits.Upload), "request_bytes": view.LargestRequest,
	}}, nil
}
