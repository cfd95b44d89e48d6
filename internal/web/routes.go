package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/gridloom/gridloom/internal/web/folders"
	"github.com/gridloom/gridloom/internal/web/results"
	"github.com/gridloom/gridloom/internal/web/setup"
	"github.com/gridloom/gridloom/internal/web/story"
	"github.com/gridloom/gridloom/internal/web/view"
)

// viewRoutes are those that a viewer answers. The server passes on those that begin with /api/view/.
func viewRoutes(env *view.Env) *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("/", view.NoRoute)
	setup.Routes(mux, env)
	story.Routes(mux, env)
	results.Routes(mux, env)
	folders.Routes(mux, env)
	return mux
}

const (
	envViewer  = "GRIDLOOM_SERVE_VIEWER"  // the token that a viewer is to ask for
	envProgram = "GRIDLOOM_SERVE_PROGRAM" // how the user starts this program, a word to a line
	greeting   = "viewer at "             // begins the line on which it gives its address
)

// grace is how long a viewer goes on with a question that nobody waits for.
const grace = time.Second

// replaceMe is the status of a viewer that has ended because it could not drop such a question.
const replaceMe = 75

// IsViewer reports whether a server has started this process to call [View].
func IsViewer() bool { return os.Getenv(envViewer) != "" }

// Program returns, in a viewer, how the user starts this program in the served folder.
func Program() []string { return strings.Split(os.Getenv(envProgram), "\n") }

// View answers a server's questions until the context ends.
func View(ctx context.Context, env *view.Env, stdout io.Writer) error {
	listener, err := listen(0)
	if err != nil {
		return err
	}
	server := guarded(listener, os.Getenv(envViewer), expendable(viewRoutes(env)))
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	fmt.Fprintf(stdout, "\n%s%s\n", greeting, listener.Addr())
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// expendable ends the process if a handler outlives its request, as Go cannot stop a goroutine.
func expendable(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		done := make(chan struct{})
		defer close(done)
		defer context.AfterFunc(r.Context(), func() {
			select {
			case <-done:
			case <-time.After(grace):
				os.Exit(replaceMe)
			}
		})()
		defer func() {
			if cause := recover(); cause != nil {
				view.WriteError(w, fmt.Errorf("panic: %v", cause))
			}
		}()
		next.ServeHTTP(w, r)
	}
}
