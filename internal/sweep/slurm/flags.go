package slurm

import (
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input"
)

// Flags are a user's flags for sbatch.
type Flags struct {
	Shards int // as in --array=0-99%10, or 0

	passed   []string
	atOnce   int    // the limit on running tasks, or 0
	clusters string // as for --clusters
}

var throttledArray = lazy.Regexp(`^(?:0-(\d{1,9}))?%([1-9]\d{0,8})$`)

// ParseFlags refuses those that would keep a sweep from running or tracking its jobs.
func ParseFlags(args []string) (f Flags, _ error) {
	for len(args) > 0 {
		name, value, n := nextFlag(args)
		switch name {
		case "--array", "-a":
			match := throttledArray().FindStringSubmatch(value)
			if match == nil {
				return f, input.Position{}.Errorf("sbatch's --array is set by the sweep; use --shards for the size of the array, and --array=%%N to run at most N at once")
			}
			f.atOnce, _ = strconv.Atoi(match[2]) // it is a few digits
			if last, err := strconv.Atoi(match[1]); err == nil {
				f.Shards = last + 1
			}
		case "--wrap":
			return f, input.Position{}.Errorf("sbatch's --wrap is set by the sweep")
		case "--quiet", "-Q": // it would hide the job's id, and sbatch's output is not shown anyway
		case "--clusters", "--cluster", "-M":
			f.clusters = value
			fallthrough
		default:
			f.passed = append(f.passed, args[:n]...)
		}
		args = args[n:]
	}
	return f, nil
}

// nextFlag returns the first flag, and how many arguments it takes up. It knows the
// values only of the flags that ParseFlags reads.
func nextFlag(args []string) (name, value string, n int) {
	name, value, attached := strings.Cut(args[0], "=")
	if strings.HasPrefix(name, "-a") || strings.HasPrefix(name, "-M") {
		name, value, attached = args[0][:2], args[0][2:], len(args[0]) > 2
	}
	switch name {
	case "--array", "-a", "--clusters", "--cluster", "-M":
		if !attached && len(args) > 1 {
			return name, args[1], 2
		}
	}
	return name, value, 1
}
