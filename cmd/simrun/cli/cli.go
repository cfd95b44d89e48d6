// Package cli is the simrun command. A program that calls [Main] with its own
// definitions is the whole tool, plus those.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/base/version"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/web/child"
)

// Main runs the command line, with the given brokers and other definitions beside the built-in ones,
// and exits: with 0, with 1 if a run or check failed, with 2 for bad usage or
// input, or with 130 or 143 if interrupted.
//
// Each takes the place of a built-in one of its kind and name, wherever a scenario gives that name. The
// built-in brokers go on using each other by default.
func Main(own ...define.Definition) {
	a := &app{own: own, stdout: os.Stdout, stderr: os.Stderr}
	ctx, stop := context.WithCancelCause(interruptible())
	var err error
	if a.served, err = child.Enter(func() { stop(interruption(syscall.SIGTERM)) }); err != nil {
		fmt.Fprintln(a.stderr, "simrun:", printableError(err))
		os.Exit(1)
	}
	os.Exit(a.execute(ctx, os.Args[1:]))
}

// app is what all commands share.
type app struct {
	own            []define.Definition
	programs       programs
	catalog        *scenario.Catalog
	stdout, stderr io.Writer

	json    bool
	profile string
	args    []string
	began   bool     // the arguments were understood
	served  []string // if this is a child of `serve`, the environment that makes another
}

func (a *app) execute(ctx context.Context, args []string) int {
	root := a.rootCommand()
	a.args = args
	root.SetArgs(args)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	var stopProfile func()
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) (err error) {
		a.began = true
		if command.Name() == "version" {
			return nil
		}
		if a.profile != "mem" && a.served == nil { // or that would be most of the profile, or count against the limit
			tuneHeap(command.Name())
		}
		if !a.supervises(command) { // or its child starts them
			if err := a.startPrograms(command.Context()); err != nil {
				return err
			}
		}
		if a.catalog, err = scenario.NewCatalog(a.definitions()); err == nil && !a.supervises(command) {
			stopProfile, err = a.startProfile()
		}
		return err
	}
	command, err := root.ExecuteContextC(ctx)
	a.programs.close()
	if stopProfile != nil {
		stopProfile()
	}
	if quiet, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(quiet)
	}
	if !a.began {
		fmt.Fprintf(text.Guard(a.stderr), "simrun: %v\nRun '%s --help' for usage.\n", err, command.CommandPath())
		return 2
	}
	fmt.Fprintln(a.stderr, "simrun:", printableError(err))
	return statusOf(err)
}

func statusOf(err error) int {
	if stop, ok := errors.AsType[interruption](err); ok {
		return 128 + int(stop)
	} else if input.IsError(err) {
		return 2
	}
	return 1
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "simrun",
		Short:         "Gridloom: simulate grids and clouds, and compare schedulers on them",
		Example:       "  simrun run --platform metacentrum --workload wien2k:n=100 --broker heft --out out",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetHelpFunc(printHelp)
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON value and nothing else on standard output")
	root.PersistentFlags().StringVar(&a.profile, "profile", "", "write a `cpu|mem|trace` profile to the working folder")
	root.AddCommand(a.runCommand(), a.sweepCommand(), a.tuneCommand(), a.calibrateCommand(), a.newCommand(), a.compareCommand(), a.explainCommand(), a.plotCommand(), a.reportCommand(), a.serveCommand(), a.verifyCommand(), a.conformCommand(), a.reproduceCommand(), a.inspectCommand(), a.genCommand(), a.exportCommand(), a.listCommand(), a.schemaCommand(), a.gymCommand(), a.versionCommand())
	for _, command := range root.Commands() {
		command.Args = withUsage(command.Args)
	}
	return root
}

// withUsage has a wrong number of arguments answered with those that are wanted.
func withUsage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if check != nil && check(command, args) != nil {
			return fmt.Errorf("wrong number of arguments; it takes: %s", command.UseLine())
		}
		return nil
	}
}

func (a *app) warn(warning string) { fmt.Fprintln(a.stderr, "warning:", text.Printable(warning)) }

func usageErrorf(format string, args ...any) error { return input.Position{}.Errorf(format, args...) }

// An exitStatus ends the program after all has been said.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// An interruption is the signal that has stopped the program.
type interruption syscall.Signal

func (interruption) Error() string { return "interrupted" }

// interruptible returns a context that ends on Ctrl-C or SIGTERM. A second signal
// ends the program at once, unless it comes so soon that it is the same one, sent
// both to the process and to its group.
func interruptible() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		received, _ := (<-signals).(syscall.Signal)
		cancel(interruption(received))
		time.Sleep(time.Second)
		signal.Stop(signals)
	}()
	return ctx
}
