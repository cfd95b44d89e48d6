// Package web is the server of `simrun serve`. It is a gate that keeps files and supervises children. Only those
// build scenarios, load results or run users' code, so nothing that a request holds can end it.
package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/internal/web/child"
	"github.com/gridloom/gridloom/internal/web/files"
	"github.com/gridloom/gridloom/internal/web/jobs"
	"github.com/gridloom/gridloom/internal/web/view"
)

// Options say what to serve.
type Options struct {
	Dir    string
	Port   int // 0 is any that is free
	Env    *view.Env
	Limits Limits

	Programs []string            // absolute paths of the files that the children run, which no upload may replace
	Flags    map[string][]string // that a request may give to plot, and to report
}

// Limits keep a scenario from taking the machine.
type Limits struct {
	Run, View time.Duration // of one run; of one question or figure
	Memory    int64         // in bytes, of each child
	Disk      int64         // in bytes, that one run or sweep may write
	Upload    int64         // in bytes
}

type server struct {
	Options
	token    string
	folder   *confined.Folder
	files    *files.Store
	jobs     *jobs.Manager
	launcher *child.Launcher
	drawing  chan struct{} // a token for each figure or report under way

	life      context.Context // the children's
	end       func()
	enlisting sync.Mutex
	children  sync.WaitGroup // other than those of jobs

	// The editor, the views of results and their list each have a viewer, so that one's end costs the others nothing.
	editing, viewing, listing lane
}

func newServer(ctx context.Context, options Options, folder *confined.Folder) *server {
	s := &server{Options: options, token: rand.Text(), folder: folder, drawing: make(chan struct{}, 2)}
	s.life, s.end = context.WithCancel(ctx)
	s.editing.flags, s.viewing.flags = options.Env.Flags, options.Env.Flags // the list outlives a program that breaks
	s.files = &files.Store{Folder: folder, Programs: options.Programs}
	s.launcher = &child.Launcher{Folder: folder, Name: os.Args[0], Memory: options.Limits.Memory}
	if len(options.Env.Program) == 1 {
		s.launcher.Name = options.Env.Program[0]
	}
	s.jobs = jobs.New(s.life, jobs.Config{
		Env: options.Env, Files: s.files, Launcher: s.launcher, Timeout: options.Limits.Run, Disk: options.Limits.Disk, Ask: s.inquire,
	})
	return s
}

// transferTime is how long a body may take on its way.
const transferTime = 2 * time.Minute

// Serve tells ready the page's address, and serves until the context ends. It leaves no child running.
func Serve(ctx context.Context, options Options, ready func(url string) error) error {
	folder, err := confined.OpenFolder(options.Dir)
	if err != nil {
		return input.Position{File: options.Dir}.Errorf("cannot serve it: %w", cmp.Or(errors.Unwrap(err), err))
	}
	defer folder.Close() //nolint:errcheck // it buffers nothing
	listener, err := listen(options.Port)
	if err != nil {
		return input.Position{}.Errorf("cannot listen on port %d (%w); choose another with --port, or any free one with --port 0", options.Port, errors.Unwrap(err))
	}
	s := newServer(ctx, options, folder)
	defer s.stop()
	s.launcher.RemoveLeftovers()
	front := guarded(listener, s.token, s.routes())
	front.ReadTimeout, front.WriteTimeout = transferTime, 2*transferTime+2*options.Limits.View
	front.BaseContext = func(net.Listener) context.Context { return s.life }
	if err := ready(fmt.Sprintf("http://%s/?token=%s", listener.Addr(), s.token)); err != nil {
		return errors.Join(err, listener.Close())
	}
	context.AfterFunc(s.life, func() { _ = front.Close() })
	if err := front.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// enlist counts a child that is about to start, unless the server is stopping.
func (s *server) enlist() bool {
	s.enlisting.Lock()
	defer s.enlisting.Unlock()
	if s.life.Err() != nil {
		return false
	}
	s.children.Add(1)
	return true
}

func (s *server) stop() {
	s.enlisting.Lock()
	s.end()
	s.enlisting.Unlock()
	s.jobs.Wait()
	s.children.Wait()
	_ = s.folder.Remove(child.OwnFolder) // fails, as it should, if it has drafts or records
}
