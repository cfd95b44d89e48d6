package gym

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unsafe"

	"github.com/gridloom/gridloom/internal/environment"
	"github.com/gridloom/gridloom/internal/scenario"
)

// version changes with the frames. They are private to the Python package, which checks it.
const version = 1

// The kinds of request.
const (
	stepRequest = iota
	resetRequest
)

// What a reset may have in place of a seed.
const (
	noSeed  = -1 // the environment's series of instances goes on
	noReset = -2
)

// A greeting describes the environments, or says why there are none.
type greeting struct {
	Version int                `json:"version"`
	Error   string             `json:"error,omitempty"`
	Spaces  environment.Spaces `json:"spaces"`
	Options []string           `json:"options"` // the keys of the environment
	// Tests are the settings with which a sweep runs the test instances. They are null if none can.
	Tests    map[string]any `json:"tests"`
	Overlap  bool           `json:"overlap"` // the tests have jobs or VMs of training
	Warnings []string       `json:"warnings,omitempty"`
}

// A report is what a reply has to say beside its arrays.
type report struct {
	News  []news `json:"news,omitempty"`
	Error string `json:"error,omitempty"`
}

// Serve answers requests until its input ends. It first reads a line, which is the text of the scenario or empty, and writes a [greeting], as a
// line of JSON. All later numbers are in the machine's byte order.
//
// A request is 1 + N int64: its kind, and for each environment an action or a seed. The reply has an int64, N rewards as float64, N observations as
// float32, and as bytes N masks, N terminated and N truncated. The int64 is the length of the [report] that follows, in JSON, and mostly 0.
// After an error in a report, all environments must be reset.
func Serve(ctx context.Context, catalog *scenario.Catalog, c Config, requests io.Reader, out io.Writer) error {
	in, hello := bufio.NewReader(requests), greeting{Version: version}
	text, err := in.ReadString('\n')
	if err != nil {
		return fmt.Errorf("reading the scenario: %w", err)
	}
	c.Source.Text = strings.TrimSpace(text)
	var g *gym
	g, err = open(ctx, scenario.NewResolver(catalog, func(warning string) {
		if g == nil { // those of later instances are in their summaries
			hello.Warnings = append(hello.Warnings, warning)
		}
	}), &c)
	if err != nil {
		hello.Error = err.Error()
		return json.NewEncoder(out).Encode(hello)
	}
	defer func() {
		for i := range g.envs {
			g.envs[i].leave()
		}
	}()
	hello.Spaces, hello.Options, hello.Tests = g.spaces, environment.Options(c.Environment), g.testSettings()
	hello.Overlap = g.overlap(g.placesVMs)
	if err = json.NewEncoder(out).Encode(hello); err != nil {
		return err
	}
	for request, reply := make([]int64, 1+c.Envs), []byte(nil); ; {
		if _, err = io.ReadFull(in, bytesOf(request)); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		} else if request[0] != stepRequest && request[0] != resetRequest {
			return fmt.Errorf("there is no request of kind %d", request[0])
		}
		if reply, err = g.appendReply(reply[:0], g.serve(ctx, request[0], request[1:])); err != nil {
			return err
		} else if _, err = out.Write(reply); err != nil {
			return err
		}
	}
}

func (g *gym) serve(ctx context.Context, kind int64, values []int64) (err error) {
	g.news = g.news[:0]
	for env, value := range values {
		switch {
		case kind == stepRequest:
			err = g.step(ctx, env, int(value))
		case value == noSeed:
			err = g.reset(ctx, env)
		case value != noReset:
			g.seed(env, uint64(value))
			err = g.reset(ctx, env)
		}
		if err != nil {
			g.envs[env].leave()
			return g.blame(env, err)
		}
	}
	return nil
}

func (g *gym) appendReply(reply []byte, failure error) (_ []byte, err error) {
	var text []byte
	if failure != nil {
		text, err = json.Marshal(report{Error: failure.Error()})
	} else if len(g.news) > 0 {
		text, err = json.Marshal(report{News: g.news})
	}
	reply = binary.NativeEndian.AppendUint64(reply, uint64(len(text)))
	for _, part := range [...][]byte{bytesOf(g.rewards), bytesOf(g.observations), bytesOf(g.masks), bytesOf(g.terminated), bytesOf(g.truncated), text} {
		reply = append(reply, part...)
	}
	return reply, err
}

// bytesOf returns the memory of some numbers. To encode them one by one would take longer than the step.
func bytesOf[T int64 | float64 | float32 | bool](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])))
}
