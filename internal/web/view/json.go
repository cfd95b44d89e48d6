package view

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"

	"github.com/gridloom/gridloom/internal/input"
)

// LargestRequest is the limit, in bytes, of any body but an upload's.
const LargestRequest = 8 << 20

// JSON returns a handler that writes what answer returns.
func JSON[T any](answer func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if value, err := answer(r); err != nil {
			WriteError(w, err)
		} else {
			write(w, http.StatusOK, value)
		}
	}
}

// Read decodes the request's body into value, and refuses fields that value lacks.
func Read(r *http.Request, value any) error {
	decoder := json.NewDecoder(http.MaxBytesReader(nil, r.Body, LargestRequest))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(value); err != nil {
		return input.Position{}.Errorf("cannot read the request: %w", err)
	}
	return nil
}

func write(w http.ResponseWriter, status int, value any) {
	body, err := json.Marshal(value)
	if err != nil {
		WriteError(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body) // the browser may have left
}

// A Problem is an error as the page gets it.
type Problem struct {
	Status int    `json:"-"`
	Text   string `json:"error"` // without the place
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
}

func (p *Problem) Error() string {
	return input.Position{File: p.File, Line: p.Line}.Errorf("%s", p.Text).Error()
}

// Errorf returns an error that is answered with the given status.
func Errorf(status int, format string, args ...any) error {
	return &Problem{Status: status, Text: fmt.Sprintf(format, args...)}
}

// ProblemOf blames the request for a fault in the input, and the server for any other.
func ProblemOf(err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	} else if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return &Problem{Status: http.StatusRequestEntityTooLarge, Text: fmt.Sprintf("it is larger than the limit of %d MiB", large.Limit>>20)}
	}
	problem := &Problem{Status: http.StatusInternalServerError, Text: err.Error()}
	if located, ok := errors.AsType[*input.Error](err); ok {
		problem.Status, problem.File, problem.Line = http.StatusBadRequest, located.File, located.Line
		if located.Error() == problem.Text {
			problem.Text = located.Cause.Error()
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		problem.Status = http.StatusNotFound
	}
	return problem
}

// ErrStopping refuses work that comes too late.
var ErrStopping = Errorf(http.StatusServiceUnavailable, "the server is stopping")

// NoRoute answers a request that nothing else does.
func NoRoute(w http.ResponseWriter, r *http.Request) {
	WriteError(w, Errorf(http.StatusNotFound, "there is no route %s %.200s", r.Method, r.URL.Path))
}

// WriteError answers with the error's [Problem].
func WriteError(w http.ResponseWriter, err error) {
	problem := ProblemOf(err)
	write(w, problem.Status, problem)
}
