package program

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// An Error is a program's fault. Its text may have several lines, as a traceback has.
type Error struct{ text string }

func (e *Error) Error() string { return e.text }

var errTimeout = errors.New("timeout")

const (
	longestReply = 128 << 20 // bytes; enough for two million decisions
	longestError = 16 << 10
)

var wireFormat = json.JoinOptions(json.RejectUnknownMembers(true), json.Deterministic(true), jsontext.AllowInvalidUTF8(true))

// A message is what a process is sent.
type message interface{ kind() string }

// A header begins each message.
type header struct {
	Type string `json:"type"`
}

func (h header) kind() string { return h.Type }

// A reply is what comes back.
type reply interface{ failure() *string }

// A plainReply is part of each reply, and all of that to begin.
type plainReply struct {
	Error *string `json:"error"`
}

func (r *plainReply) failure() *string { return r.Error }

// call sends a message and reads the reply, within the timeout.
func (p *process) call(m message, r reply) error {
	p.startClock()
	defer p.alarm.Stop()
	return p.exchange(m, r)
}

// startClock gives the process its whole timeout from now.
func (p *process) startClock() {
	if p.timeout > 0 {
		p.alarm.Reset(p.timeout)
	}
}

// exchange is call for a caller that keeps the clock. Only after a reply of "error" can a process that has failed go on.
func (p *process) exchange(m message, r reply) error {
	if err := p.send(m); err != nil {
		return err
	} else if err := p.readLine(m); err != nil {
		return err
	}
	if jsontext.Value(p.line).Kind() != '{' {
		return p.fail("its reply to %s is not a JSON object: %s; print all else to standard error", m.kind(), excerpt(p.line))
	} else if err := json.Unmarshal(p.line, r, wireFormat); err != nil {
		return p.fail("its reply to %s %s: %s", m.kind(), explain(err), excerpt(p.line))
	} else if text := r.failure(); text != nil {
		return &Error{"the program reports an error:\n" + lastOf(strings.TrimRight(*text, "\r\n"))}
	} else if p.replies.Buffered() > 0 { // each later reply would be taken for that to the next message
		return p.fail("it wrote more than one line in reply to %s", m.kind())
	}
	return nil
}

func (p *process) send(m message) error {
	text, err := json.Marshal(m, wireFormat)
	if err != nil {
		return fmt.Errorf("the message %s cannot be written: %w", m.kind(), err)
	}
	switch _, err := p.in.Write(append(text, '\n')); {
	case err == nil:
		return nil
	case m.kind() == "answer": // one clock runs for the whole turn, and may stop it at any point
		return p.lost("did not finish its turn")
	default:
		return p.lost("did not read the message " + m.kind())
	}
}

func (p *process) readLine(m message) error {
	for p.line = p.line[:0]; len(p.line) < longestReply; {
		part, err := p.replies.ReadSlice('\n')
		p.line = append(p.line, part...)
		if err == nil {
			return nil
		} else if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		switch {
		case len(p.line) > 0:
			return p.lost(fmt.Sprintf("did not end the line of its reply to %s, %s,", m.kind(), excerpt(p.line)))
		case m.kind() == "answer":
			return p.lost("did not finish its turn")
		default:
			return p.lost("did not reply to " + m.kind())
		}
	}
	return p.fail("its reply to %s has no end of line after %d MiB: %s", m.kind(), longestReply>>20, excerpt(p.line))
}

// lost says why a pipe has broken.
func (p *process) lost(what string) error {
	exited := p.stoppedFor() == nil && p.exitsSoon()
	if exited && p.wasTerminated() {
		// Slurm sends SIGTERM to all processes of a job. Ours must come first, or a run that was only cancelled would count as failed.
		time.Sleep(terminationGrace)
	}
	switch cause := p.stoppedFor(); {
	case exited:
		return p.fail("it %s before it ended (%v)", what, p.command.ProcessState)
	case cause == nil:
		return p.fail("it %s before it closed the pipe", what)
	case errors.Is(cause, errTimeout):
		return p.fail("it %s within %v; see that it flushes each line, or raise --program-timeout", what, p.timeout)
	default:
		return cause
	}
}

// fail kills a process that cannot go on.
func (p *process) fail(format string, args ...any) error {
	p.kill(errClosed)
	text := "the program failed: " + fmt.Sprintf(format, args...)
	if said := p.said.take(); said != "" {
		text += "\nthe end of its standard error:\n" + said
	}
	return &Error{text}
}

// isQuiet reports whether a process has written nothing since its last reply. A reply to end would put all later ones
// out of step, so after its first run it is given a moment to make one.
func (p *process) isQuiet() bool {
	const moment = 20 * time.Millisecond
	if p.runs != 1 || p.out.SetReadDeadline(time.Now().Add(moment)) != nil { // Windows has no deadlines on pipes
		return p.replies.Buffered() == 0
	}
	_, err := p.replies.Peek(1)
	return errors.Is(err, os.ErrDeadlineExceeded) && p.out.SetReadDeadline(time.Time{}) == nil
}

// explain puts an error of the JSON library without the names of Go's types.
func explain(err error) string {
	semantic, isJSON := errors.AsType[*json.SemanticError](err)
	switch {
	case !isJSON:
		return "is not valid JSON"
	case errors.Is(err, json.ErrUnknownName):
		return fmt.Sprintf("has the unknown key %.80q", semantic.JSONPointer.LastToken())
	default:
		return fmt.Sprintf("has a value of the wrong type at %.80s", semantic.JSONPointer)
	}
}

func excerpt(line []byte) string {
	const most = 200
	if line = bytes.TrimSpace(line); len(line) > most {
		return fmt.Sprintf("%#q…", line[:most])
	}
	return fmt.Sprintf("%#q", line)
}

// lastOf cuts a long text from the front, as a traceback ends with its cause.
func lastOf(text string) string {
	if extra := len(text) - longestError; extra > 0 {
		return "…" + strings.ToValidUTF8(text[extra:], "")
	}
	return text
}
