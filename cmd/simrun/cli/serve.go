package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/internal/base/text"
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
	memory := flags.String("memory", "2GB", "stop a run, a sweep's runs together, or a view at this `size`")
	upload := flags.String("upload-limit", "256MiB", "refuse an upload above this `size`")
	a.programs.addFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		options.Env = &view.Env{Catalog: a.catalog, Definitions: a.definitions(), Program: ownCommand(), Flags: a.programs.words()}
		if web.IsViewer() {
			return web.View(command.Context(), options.Env, a.stdout)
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
		} else if limits.Upload, err = parseSizeLimit("--upload-limit", *upload, 1); err != nil {
			return err
		}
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

type serveAnswer struct {
	URL string `json:"url"`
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
