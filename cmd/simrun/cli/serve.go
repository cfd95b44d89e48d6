package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/shell"

	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/sweep/owned"
	"github.com/gridloom/gridloom/internal/web"
	"github.com/gridloom/gridloom/internal/web/view"
	"github.com/gridloom/gridloom/units"
)

func (a *app) serveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "serve [DIR]",
		Short: "Set up, run and explain scenarios in a browser",
		Long: "Serve a page on which to set up scenarios, run them, and see why a broker won. It listens on this\n" +
			"machine only, and reads and writes only under DIR, which is by default the working folder.",
		Example: "  simrun serve\n  simrun serve results --port 8080 --timeout 1h --memory 16GB",
		Args:    cobra.MaximumNArgs(1),
	}
	options, flags := web.Options{Dir: "."}, command.Flags()
	flags.IntVar(&options.Port, "port", 0, "listen on this `port` of 127.0.0.1 (default any that is free)")
	run := flags.String("timeout", "5m", "fail a run that takes longer than this `time`")
	question := flags.String("view-timeout", "30s", "give up a preview, a view or a figure after this `time`")
	memory := flags.String("memory", "4GB", "stop a run, a sweep's runs together, or a view at this `size`")
	disk := flags.String("disk", "5GB", "stop a run or a sweep that has written tables of this `size`")
	upload := flags.String("upload-limit", "256MiB", "refuse an upload above this `size`")
	a.programs.addFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		if web.IsViewer() {
			env := &view.Env{Catalog: a.catalog, Definitions: a.definitions(), Program: web.Program(), Flags: a.programs.words()}
			return web.View(command.Context(), env, a.stdout)
		}
		if len(args) > 0 {
			options.Dir = args[0]
		}
		limits := &options.Limits
		if options.Port < 0 || options.Port > 65535 {
			return usageErrorf("--port is from 0 to 65535, not %d", options.Port)
		} else if limits.Run, err = parseTimeLimit("--timeout", *run); err != nil {
			return err
		} else if limits.View, err = parseTimeLimit("--view-timeout", *question); err != nil {
			return err
		} else if limits.Memory, err = parseSizeLimit("--memory", *memory, 64e6); err != nil {
			return err
		} else if limits.Disk, err = parseSizeLimit("--disk", *disk, 1); err != nil {
			return err
		} else if limits.Upload, err = parseSizeLimit("--upload-limit", *upload, 1); err != nil {
			return err
		}
		a.programs.close() // they have shown that they start; each child has its own
		options.Env, options.Programs = a.seenFrom(options.Dir)
		options.Flags = map[string][]string{"plot": harmlessFlags(a.plotCommand()), "report": harmlessFlags(a.reportCommand())}
		return web.Serve(command.Context(), options, func(url string) error {
			if a.json {
				return a.printJSON(serveAnswer{url})
			}
			_, err := fmt.Fprintf(a.stdout, "Serving %s until Ctrl-C. Open\n\n  %s\n\n", text.Printable(options.Dir), url)
			return err
		})
	}
	return command
}

// seenFrom returns how this program and those of --program are started in the served folder, and their files.
func (a *app) seenFrom(dir string) (env *view.Env, files []string) {
	moved := !owned.Same(dir, ".")
	locate := func(word string) string {
		path, err := filepath.Abs(word)
		if err != nil || word == "" || !owned.Exists(path) {
			return word
		}
		files = append(files, path)
		if moved {
			return path
		}
		return word
	}
	// A first word without a folder is looked up in PATH.
	locateProgram := func(word string) string {
		if filepath.Base(word) == word && word != "." {
			return word
		}
		return locate(word)
	}
	own, others := slices.Clone(ownCommand()), programs{timeout: a.programs.timeout}
	own[len(own)-1] = locateProgram(own[len(own)-1])
	for _, command := range a.programs.commands {
		words, _ := shell.Split(command) // it has been started
		words[0] = locateProgram(words[0])
		for i, word := range words[1:] {
			if flag, value, found := strings.Cut(word, "="); found && strings.HasPrefix(flag, "-") {
				words[i+1] = flag + "=" + locate(value)
			} else if words[i] != "-m" { // Python's modules are no paths
				words[i+1] = locate(word)
			}
		}
		others.commands = append(others.commands, text.ShellWords(words...))
	}
	if self, err := os.Executable(); err == nil {
		files = append(files, self)
	}
	return &view.Env{Program: own, Flags: others.words()}, files
}

// harmlessFlags returns those of a command that neither name a file to write nor start a program.
func harmlessFlags(command *cobra.Command) (names []string) {
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"out", "overwrite", "program"}, flag.Name) {
			names = append(names, flag.Name)
		}
	})
	return names
}

func parseTimeLimit(flag, given string) (time.Duration, error) {
	limit, err := parseTimeout(flag, given)
	if err == nil && limit <= 0 {
		err = usageErrorf("%s must be above 0", flag)
	}
	return limit, err
}

func parseSizeLimit(flag, given string, least units.Bytes) (int64, error) {
	var size units.Bytes
	if err := size.Parse(given); err != nil {
		return 0, usageErrorf("%s: %w", flag, err)
	} else if size < least {
		return 0, usageErrorf("%s must be at least %v", flag, least)
	}
	return int64(min(size, 1<<60)), nil
}
