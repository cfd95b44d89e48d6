// Package slurm runs the shards of a sweep as Slurm job arrays, through sbatch,
// squeue and scontrol.
package slurm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/input"
)

// A Sweep is the Slurm side of one result. Its folder keeps the program, the batch
// script, the logs, and a list of the arrays submitted.
type Sweep struct {
	Dir    string // absolute
	Shards int
}

// Check reports whether sbatch can be found.
func Check() error {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return input.Position{}.Errorf("--on slurm needs Slurm's sbatch, which is not on the PATH")
	}
	return nil
}

var submission = lazy.Regexp(`(?m)^(\d+)(?:;(\S+))?\s*$`)

// Submit queues the shards, which are in rising order. An index must be below
// MaxArraySize, so many shards take several arrays.
func (s Sweep) Submit(ctx context.Context, shards []int, flags Flags) (jobs Jobs, err error) {
	limit, err := maxArraySize(ctx, cmp.Or(flags.clusters, os.Getenv("SBATCH_CLUSTERS")))
	if err != nil {
		return nil, err
	}
	for len(shards) > 0 {
		offset := shards[0] - shards[0]%limit
		n, _ := slices.BinarySearch(shards, offset+limit)
		// A task that is requeued gets the same log.
		args := slices.Concat([]string{"--parsable", "--job-name=gridloom", "--output=" + s.logPattern(), "--open-mode=append"}, flags.passed)
		array := "--array=" + indices(shards[:n], offset)
		if flags.atOnce > 0 {
			array += "%" + strconv.Itoa(flags.atOnce)
			if len(jobs) > 0 { // Slurm limits each array by itself, so they take turns
				last := jobs[len(jobs)-1]
				args = slices.Concat(args, onCluster(last.cluster), []string{"--dependency=afterany:" + last.id})
			}
		}
		// A job must not go unlisted, nor inherit the CPUs of one from within which it is submitted.
		said, err := call(context.WithoutCancel(ctx), environWithout("SLURM_CPUS_PER_TASK="), "sbatch", append(args, array, s.script(), strconv.Itoa(offset))...)
		if err != nil {
			return jobs, err
		}
		match := submission().FindStringSubmatch(said)
		if match == nil {
			return jobs, fmt.Errorf("sbatch gave no job id, but said %q", said)
		}
		submitted := job{id: match[1], offset: offset, cluster: match[2]}
		if err := s.record(submitted); err != nil {
			return jobs, err
		}
		jobs, shards = append(jobs, submitted), shards[n:]
	}
	return jobs, nil
}

// logPattern escapes the folder, in which sbatch would expand % too.
func (s Sweep) logPattern() string {
	if strings.Contains(s.Dir, `\`) { // that turns all expansion off, so all tasks share one log
		return strings.ReplaceAll(filepath.Join(s.Dir, "all.log"), `\`, `\\`)
	}
	return filepath.Join(strings.ReplaceAll(s.Dir, "%", "%%"), "%A_%a.log")
}

// indices writes shards as sbatch's --array wants them: 0-3,7.
func indices(shards []int, offset int) string {
	tasks := make([]int, len(shards))
	for i, shard := range shards {
		tasks[i] = shard - offset
	}
	return text.Ranges(tasks, ',')
}

var arrayLimit = lazy.Regexp(`(?:MaxArraySize\s*=\s*|max_array_tasks=)(\d+)`)

// maxArraySize returns the least limit of the clusters, any of which may get a job.
func maxArraySize(ctx context.Context, clusters string) (int, error) {
	var limits []int
	for cluster := range strings.SplitSeq(clusters, ",") {
		config, _ := call(ctx, os.Environ(), "scontrol", append(onCluster(cluster), "show", "config")...)
		for _, match := range arrayLimit().FindAllStringSubmatch(config, -1) {
			if n, err := strconv.Atoi(match[1]); err == nil {
				limits = append(limits, n)
			}
		}
	}
	limit := 1001 // Slurm's default, for a site that hides its configuration
	if limits != nil {
		limit = slices.Min(limits)
	}
	if limit == 0 {
		return 0, errors.New("this Slurm has job arrays turned off (MaxArraySize=0); submit jobs of your own with --shard")
	}
	return limit, nil
}

func environWithout(prefixes ...string) []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
}

func call(ctx context.Context, env []string, name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, name, args...)
	command.Env, command.Stderr = env, &stderr
	stdout, err := command.Output()
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	} else if err != nil {
		return "", fmt.Errorf("%s failed (%w): %s", name, err, strings.Join(strings.Fields(stderr.String()), " "))
	}
	return string(stdout), nil
}
