package program

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// Scripted returns a program that gives the lines of a script as its replies, whatever it is sent. It has no
// process of its own, which would be too slow for fuzzing; a command that has ended stands in for that.
func Scripted(script string, ended *exec.Cmd) (*Program, error) {
	var lines []io.Reader
	for line := range strings.Lines(script) {
		lines = append(lines, strings.NewReader(line))
	}
	in, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	only := &process{command: ended, in: in, replies: bufio.NewReader(io.MultiReader(lines...)), said: &tail{}, gone: make(chan struct{}), alarm: time.NewTimer(0)}
	close(only.gone)
	p := &Program{idle: []*process{only}, busy: map[*process]bool{}}
	greeting, err := greet(only)
	if err == nil {
		p.brokers, err = p.define(greeting.Brokers)
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}
