package web

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

// The page asks again for as long as runs are being read. It would do so for ever, if each viewer that died were just replaced.
func TestAViewerThatDiesBetweenTwoAsksIsReported(t *testing.T) {
	reading := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusAccepted) }))
	defer reading.Close()
	v := &viewer{address: reading.Listener.Addr().String(), ready: make(chan struct{}), ended: make(chan struct{})}
	close(v.ready)
	s := &server{Options: Options{Limits: Limits{View: time.Minute}}}
	s.viewing.current = v
	q := question{method: http.MethodGet, uri: "/api/view/story/gap"}
	if a, err := s.ask(t.Context(), &s.viewing, q); err != nil || a.status != http.StatusAccepted {
		t.Fatal(a, err)
	}
	v.cause = "out of memory"
	close(v.ended)
	if _, err := s.ask(t.Context(), &s.viewing, q); err == nil || !strings.Contains(err.Error(), v.cause) {
		t.Errorf("got %v, want the cause of its death", err)
	}
}
