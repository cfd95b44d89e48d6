package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/sweep"
	"github.com/gridloom/gridloom/internal/sweep/owned"
	"github.com/gridloom/gridloom/internal/sweep/slurm"
)

type slurmFlags struct {
	shards int
	detach bool
	sbatch []string
	parsed slurm.Flags // of sbatch
}

const defaultShards = 16

func (f *slurmFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.IntVar(&f.shards, "shards", 0, fmt.Sprintf("on Slurm, the number of array tasks (default %d); fixed by the first submission", defaultShards))
	flags.BoolVar(&f.detach, "detach", false, "on Slurm, return once the jobs are submitted")
	flags.StringArrayVar(&f.sbatch, "sbatch", nil, "on Slurm, pass this `flag` to sbatch, like those after --")
}

func (f *slurmFlags) parse() (err error) {
	if f.parsed, err = slurm.ParseFlags(f.sbatch); err != nil {
		return err
	}
	if f.shards = cmp.Or(f.shards, f.parsed.Shards); f.parsed.Shards != 0 && f.parsed.Shards != f.shards {
		return usageErrorf("--shards is %d, but sbatch's --array has %d tasks; write --array=%%N", f.shards, f.parsed.Shards)
	}
	return slurm.Check()
}

// sweepOnSlurm submits the shards that are neither finished nor in the queue.
func (a *app) sweepOnSlurm(ctx context.Context, job *sweep.Job, f *sweepFlags) error {
	out, err := filepath.Abs(f.Out)
	if err != nil {
		return err
	}
	wanted := int(min(int64(cmp.Or(f.slurm.shards, defaultShards)), job.Total()))
	cluster := slurm.Sweep{Dir: filepath.Join(out, owned.SlurmFolder)}
	if cluster.Shards, err = job.FixShards(wanted); err != nil {
		return err
	} else if f.slurm.shards != 0 && cluster.Shards != wanted {
		f.Warn(fmt.Sprintf("this sweep keeps the %d shards of its first submission", cluster.Shards))
	}
	active, queued, err := cluster.Active(ctx)
	if err = cmp.Or(err, job.Refresh()); err != nil {
		return err
	}
	var missing []int
	for shard := range cluster.Shards {
		if !active[shard] && job.Lacks(sweep.Shard{Index: int64(shard), Count: int64(cluster.Shards)}) {
			missing = append(missing, shard)
		}
	}
	if len(missing) > 0 {
		if err := cluster.Install(f.shardArguments(out)); err != nil {
			return err
		}
		submitted, err := cluster.Submit(ctx, missing, f.slurm.parsed)
		if err != nil {
			return err
		}
		fmt.Fprintf(a.stderr, "submitted %d of %s as Slurm job %s\n", len(missing), text.Count(cluster.Shards, "shard"), strings.Join(submitted.IDs(), ", "))
		queued = append(queued, submitted...)
	}
	switch {
	case len(queued) == 0:
		return nil
	case f.slurm.detach:
		return a.printDetached(job, queued.IDs())
	default:
		return awaitJobs(ctx, job, cluster, queued, f)
	}
}

// shardArguments has the shards take the scenario from the result, so that editing
// the file does not disturb them.
func (f *sweepFlags) shardArguments(out string) []string {
	args := append([]string{"sweep", out, "--out", out}, f.Flags...)
	if f.Decisions {
		args = append(args, "--decisions")
	}
	if f.Trace {
		args = append(args, "--trace")
	}
	if f.Timeout > 0 {
		args = append(args, "--timeout", f.Timeout.String())
	}
	if f.Jobs > 0 {
		args = append(args, "--jobs", strconv.Itoa(f.Jobs))
	}
	return args
}

func (a *app) printDetached(job *sweep.Job, ids []string) (err error) {
	tally := job.Tally()
	if a.json {
		err = a.printJSON(detachAnswer{job.Total(), tally.Finished, tally.Failed, ids})
	} else {
		_, err = fmt.Fprintf(a.stdout, "%s of %s finished; the same command shows progress and resubmits what is missing\n",
			text.Count(tally.Finished, ""), text.Count(job.Total(), "run"))
	}
	return cmp.Or[error](err, exitStatus(0))
}

func awaitJobs(ctx context.Context, job *sweep.Job, cluster slurm.Sweep, queued slurm.Jobs, f *sweepFlags) error {
	const mostFailedLooks = 5 // a busy controller may not answer
	began := time.Now()
	for failedLooks := 0; ; {
		f.Progress(job.Tally().Finished, job.Total())
		select {
		case <-ctx.Done():
			return fmt.Errorf("%w; the jobs go on, unless you stop them with `%s`", context.Cause(ctx), queued.CancelCommand())
		case <-time.After(min(max(time.Since(began)/20, 500*time.Millisecond), 30*time.Second)):
		}
		active, _, err := cluster.Active(ctx)
		if err != nil {
			if failedLooks++; failedLooks == mostFailedLooks {
				return err
			}
			continue
		}
		failedLooks = 0
		if err := job.Refresh(); err != nil {
			return err
		}
		if len(active) == 0 && job.Tally().Finished < job.Total() {
			return fmt.Errorf("the jobs ended with runs missing; their logs are in %s", cluster.Dir)
		} else if len(active) == 0 {
			return nil
		}
	}
}
