package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/shell"

	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/web/child"
	"github.com/gridloom/gridloom/program"
)

// programs are those that --program names. Nothing else starts one.
type programs struct {
	commands []string
	timeout  string
	started  []*program.Program
}

func (p *programs) addFlags(command *cobra.Command) {
	command.Flags().StringArrayVar(&p.commands, "program", nil, "start this `command`, and add the brokers that it declares; repeatable")
	command.Flags().StringVar(&p.timeout, "program-timeout", "", "fail a run whose program takes longer than this `time` over one reply; 0 is never (default 1min)")
}

// words returns the flags that give another process the same programs.
func (p *programs) words() (words []string) {
	for _, command := range p.commands {
		words = append(words, "--program", command)
	}
	if p.timeout != "" {
		words = append(words, "--program-timeout", p.timeout)
	}
	return words
}

func (a *app) startPrograms(ctx context.Context) error {
	timeout, err := parseTimeout("--program-timeout", a.programs.timeout)
	if err != nil {
		return err
	} else if timeout == 0 && a.programs.timeout != "" {
		timeout = -1
	}
	if a.served != nil && a.programs.commands != nil {
		child.CountPrograms()
	}
	for _, command := range a.programs.commands {
		words, err := shell.Split(command)
		if err != nil || len(words) == 0 {
			return usageErrorf("--program takes the words of one command, which no shell sees, not %q", command)
		}
		started, err := program.Start(ctx, words, program.Options{Timeout: timeout, Stderr: a.stderr})
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			return input.Position{File: "--program " + text.ShellWords(command)}.Locate(err)
		} else if err != nil {
			return fmt.Errorf("--program %s: %w", text.ShellWords(command), err)
		}
		a.programs.started = append(a.programs.started, started)
	}
	return nil
}

func (p *programs) close() {
	for _, started := range p.started {
		started.Close()
	}
	p.started = nil
}

// definitions returns the user's own, and the brokers of the programs.
func (a *app) definitions() []define.Definition {
	all := slices.Clone(a.own)
	for _, started := range a.programs.started {
		all = append(all, started.Brokers()...)
	}
	return all
}

// printableError is text.Printable, but keeps the lines of a program's traceback.
func printableError(err error) string {
	if _, isProgram := errors.AsType[*program.Error](err); isProgram {
		return printableLines(err.Error())
	}
	return text.Printable(err.Error())
}

// printableLines indents all lines but the first, so that none can pass for a message of ours.
func printableLines(message string) string {
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		lines[i] = text.Printable(strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "    "))
	}
	return strings.Join(lines, "\n    ")
}
