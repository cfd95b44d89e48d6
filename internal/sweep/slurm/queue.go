package slurm

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/base/text"
)

// Active returns the shards that are queued or running, and their jobs.
func (s Sweep) Active(ctx context.Context) (shards map[int]bool, jobs Jobs, _ error) {
	submitted, err := s.submitted()
	if err != nil {
		return nil, nil, err
	}
	shards = map[int]bool{}
	for _, cluster := range submitted.clusters() {
		// Asking for the jobs by id is an error once Slurm has forgotten them.
		args := append(onCluster(cluster), "--noheader", "--array", "--all", "--user="+strconv.Itoa(os.Getuid()), "--format=%F %K")
		// Through these variables the user's own view of the queue would hide jobs.
		queue, err := call(ctx, environWithout("SQUEUE_", "SLURM_CLUSTERS="), "squeue", args...)
		if err != nil {
			return nil, nil, err
		}
		for line := range strings.Lines(queue) {
			id, task, _ := strings.Cut(strings.TrimSpace(line), " ")
			index, badIndex := strconv.Atoi(task)
			i := slices.IndexFunc(submitted, func(j job) bool { return j.id == id && j.cluster == cluster })
			if i < 0 || badIndex != nil {
				continue
			}
			shards[submitted[i].offset+index] = true
			if !slices.Contains(jobs, submitted[i]) {
				jobs = append(jobs, submitted[i])
			}
		}
	}
	return shards, jobs, nil
}

// A job is a submitted array. Its task i makes shard offset+i.
type job struct {
	id      string
	offset  int
	cluster string // empty for the local one; each numbers its own jobs
}

// Jobs are arrays that a sweep has submitted.
type Jobs []job

// IDs returns the numbers of the jobs.
func (jobs Jobs) IDs() (ids []string) {
	for _, j := range jobs {
		ids = append(ids, j.id)
	}
	return ids
}

// CancelCommand returns a line for a shell that stops the jobs.
func (jobs Jobs) CancelCommand() string {
	var commands []string
	for _, cluster := range jobs.clusters() {
		there := slices.DeleteFunc(slices.Clone(jobs), func(j job) bool { return j.cluster != cluster })
		commands = append(commands, text.ShellWords(slices.Concat([]string{"scancel"}, onCluster(cluster), there.IDs())...))
	}
	return strings.Join(commands, "; ")
}

func (jobs Jobs) clusters() (names []string) {
	for _, j := range jobs {
		if !slices.Contains(names, j.cluster) {
			names = append(names, j.cluster)
		}
	}
	return names
}

func onCluster(name string) []string {
	if name == "" {
		return nil
	}
	return []string{"--clusters=" + name}
}
