package web

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gridloom/gridloom/internal/web/child"
	"github.com/gridloom/gridloom/internal/web/folders"
	"github.com/gridloom/gridloom/internal/web/view"
)

// A viewer is a child that answers the questions for which a scenario must be built or a result loaded.
type viewer struct {
	token string
	stop  func()

	ready   chan struct{}
	address string // once it is ready

	ended chan struct{}
	cause string // once it has ended; empty if that was over a question that nobody waited for

	asked atomic.Int64 // how many questions it has had
}

func (s *server) startViewer(flags []string) (*viewer, error) {
	if !s.enlist() {
		return nil, view.ErrStopping
	}
	ctx, stop := context.WithCancel(s.life)
	v := &viewer{token: rand.Text(), stop: stop, ready: make(chan struct{}), ended: make(chan struct{})}
	said, stdout := io.Pipe()
	go v.awaitGreeting(said)
	go func() {
		defer s.children.Done()
		defer stop()
		var log child.Log
		state, err := s.launcher.Run(ctx, child.Command{
			Args: append([]string{"serve"}, flags...), Stdout: stdout, Stderr: &log,
			Env: []string{envViewer + "=" + v.token, envProgram + "=" + strings.Join(s.Env.Program, "\n")},
		})
		if err != nil {
			v.cause = err.Error()
		} else if state.ExitCode() != replaceMe {
			v.cause, _ = log.Cause(state)
		}
		_ = stdout.Close() // it never fails
		close(v.ended)
	}()
	return v, nil
}

// awaitGreeting skips whatever else a user's code prints.
func (v *viewer) awaitGreeting(said io.Reader) {
	for lines := bufio.NewScanner(said); lines.Scan(); {
		if address, found := strings.CutPrefix(lines.Text(), greeting); found {
			v.address = address
			close(v.ready)
			break
		}
	}
	_, _ = io.Copy(io.Discard, said)
}

func (v *viewer) hasEnded() bool {
	select {
	case <-v.ended:
		return true
	default:
		return false
	}
}

// A question is a request that can be put again.
type question struct {
	method, uri string
	body        []byte
}

type answer struct {
	status int
	header http.Header
	body   []byte
}

// toViewers takes no proxy from the environment, and opens a connection for each question, so none is stale.
var toViewers = &http.Transport{DisableKeepAlives: true, DisableCompression: true}

var errViewerEnded = errors.New("the viewer has ended")

func (v *viewer) ask(ctx context.Context, q question) (a answer, err error) {
	v.asked.Add(1)
	select {
	case <-v.ready:
		if a, err = v.exchange(ctx, q); err == nil {
			return a, nil
		}
	case <-v.ended:
	case <-ctx.Done():
	}
	select {
	case <-v.ended:
		return a, errViewerEnded
	case <-ctx.Done():
		return a, context.Cause(ctx)
	}
}

func (v *viewer) exchange(ctx context.Context, q question) (answer, error) {
	request, err := http.NewRequestWithContext(ctx, q.method, "http://"+v.address+q.uri, bytes.NewReader(q.body))
	if err != nil {
		return answer{}, err
	}
	request.Header.Set("Authorization", "Bearer "+v.token)
	response, err := toViewers.RoundTrip(request)
	if err != nil {
		return answer{}, err
	}
	body, err := io.ReadAll(response.Body)
	return answer{response.StatusCode, response.Header, body}, errors.Join(err, response.Body.Close())
}

// A lane has one viewer at a time, which is started when it is needed.
type lane struct {
	flags []string // that give it the brokers of other programs

	mu      sync.Mutex
	current *viewer

	// By address, the viewers that have said "ask again", and work on. If one dies of that, the next would too.
	working sync.Map
}

func (s *server) viewerOf(l *lane) (v *viewer, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current != nil && !l.current.hasEnded() {
		return l.current, nil
	}
	l.current, err = s.startViewer(l.flags)
	return l.current, err
}

// ask gets an answer within the limit of time. A question is blamed for a death only if the viewer has had no
// other, or was already working on it. Otherwise it is put again to a viewer of its own.
func (s *server) ask(ctx context.Context, l *lane, q question) (answer, error) {
	ctx, cancel := s.inViewTime(ctx)
	defer cancel()
	earlier, _ := l.working.LoadAndDelete(q.uri)
	if v, ok := earlier.(*viewer); ok && v.hasEnded() && v.cause != "" {
		return answer{}, view.Errorf(http.StatusBadGateway, "%s", v.cause)
	}
	for private := false; ; {
		v, err := s.viewerOf(l)
		if err != nil {
			return answer{}, err
		} else if private {
			defer v.stop()
		}
		a, err := v.ask(ctx, q)
		if a.status == http.StatusAccepted {
			l.working.Store(q.uri, v)
		}
		switch {
		case !errors.Is(err, errViewerEnded):
			return a, err
		case v.cause == "" && !private:
		case v.asked.Load() == 1 || v == earlier:
			return a, view.Errorf(http.StatusBadGateway, "%s", v.cause)
		default:
			l, private = &lane{flags: l.flags}, true
		}
	}
}

func (s *server) inViewTime(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, s.Limits.View, view.Errorf(http.StatusGatewayTimeout,
		"timed out: it passed the limit of %v, which `serve --view-timeout` sets", s.Limits.View))
}

// inquire decodes a viewer's answer to a route with one parameter or none.
func (s *server) inquire(ctx context.Context, route, key, value string, into any) error {
	l := &s.listing
	if route == folders.PlanRoute { // which depends on the brokers' parameters
		l = &s.editing
	}
	if key != "" {
		route += "?" + url.Values{key: {value}}.Encode()
	}
	a, err := s.ask(ctx, l, question{method: http.MethodGet, uri: route})
	if err != nil {
		return err
	} else if a.status == http.StatusOK {
		return json.Unmarshal(a.body, into)
	}
	problem := &view.Problem{Status: a.status}
	if err := json.Unmarshal(a.body, problem); err != nil {
		return err
	}
	return problem
}

// proxy returns the handler that has a lane's viewer answer.
func (s *server) proxy(l *lane) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var a answer
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, view.LargestRequest))
		if err == nil {
			address, query := *r.URL, r.URL.Query()
			query.Del("token")
			address.RawQuery = query.Encode()
			a, err = s.ask(r.Context(), l, question{r.Method, address.RequestURI(), body})
		}
		if err != nil {
			view.WriteError(w, err)
			return
		}
		for name, values := range a.header {
			if name != "Connection" {
				w.Header()[name] = values
			}
		}
		w.WriteHeader(a.status)
		_, _ = w.Write(a.body) // the browser may have left
	}
}
