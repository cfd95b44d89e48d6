package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"runtime/trace"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
)

func (a *app) startProfile() (stop func(), err error) {
	kind, known := map[string]struct {
		extension   string
		start, stop func(io.Writer) error
	}{
		"cpu":   {".pprof", pprof.StartCPUProfile, func(io.Writer) error { pprof.StopCPUProfile(); return nil }},
		"mem":   {".pprof", func(io.Writer) error { runtime.MemProfileRate = 4096; return nil }, writeAllocations},
		"trace": {".out", trace.Start, func(io.Writer) error { trace.Stop(); return nil }},
	}[a.profile]
	if a.profile == "" {
		return func() {}, nil
	} else if !known {
		return nil, input.Position{File: "--profile"}.Locate(input.Unknown("profile", a.profile, []string{"cpu", "mem", "trace"}))
	}
	file, err := createNumbered(a.profile, kind.extension)
	if err != nil {
		return nil, err
	}
	return func() {
		if err := errors.Join(kind.stop(file), file.Close()); err != nil {
			a.warn("the profile is incomplete: " + err.Error())
		}
		fmt.Fprintln(a.stderr, "profile written to", file.Name())
	}, kind.start(file)
}

func writeAllocations(w io.Writer) error {
	runtime.GC() // a memory profile is as of the last collection
	return pprof.Lookup("allocs").WriteTo(w, 0)
}

// createNumbered creates cpu.pprof, or else cpu-2.pprof and so on: a profile does not show which program wrote it.
func createNumbered(stem, extension string) (*os.File, error) {
	name := stem + extension
	for n := 2; ; n++ {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		name = fmt.Sprint(stem, "-", n, extension)
	}
}

// mainPackage returns what go run was given.
func mainPackage() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path != "" {
		return "." + strings.TrimPrefix(info.Path, info.Main.Path)
	}
	return "."
}
