package slurm

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/sweep/owned"
)

func (s Sweep) script() string { return filepath.Join(s.Dir, owned.ScriptFile) }
func (s Sweep) list() string   { return filepath.Join(s.Dir, owned.JobsFile) }

// Install writes the batch script, which runs this program with the arguments and a --shard.
func (s Sweep) Install(args []string) error {
	if err := owned.Claim(s.script(), owned.IsScript); err != nil {
		return err
	}
	program, err := s.copyProgram()
	if err != nil {
		return err
	}
	// Without --cpus-per-task, as under --exclusive, all the CPUs that the job has are this one process's.
	return owned.WriteBytes(s.script(), 0o777, owned.IsScript, fmt.Appendf(nil, `#!/bin/sh
%s
# Each submission writes this file anew; give sbatch's flags to simrun, after --.
exec %s --jobs "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}" %s --shard "$((${1:-0} + SLURM_ARRAY_TASK_ID))/%d"
`, owned.ScriptMark, text.ShellWords(program, args[0]), text.ShellWords(args[1:]...), s.Shards))
}

// copyProgram returns the path of a copy, since go run removes its own and a rebuild would change it
// under the queued jobs. The copy's folder is named after its hash, which shows it to be ours.
func (s Sweep) copyProgram() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}
	bin, hash := filepath.Join(s.Dir, "bin"), fmt.Sprintf("%.8x", sha256.Sum256(program))
	folders, _ := os.ReadDir(bin) // at first there is none
	for _, folder := range folders {
		if folder.Name() != hash && folder.IsDir() {
			removeProgram(filepath.Join(bin, folder.Name()))
		}
	}
	copied := filepath.Join(bin, hash, filepath.Base(self))
	if owned.IsProgram(copied) { // jobs may be running it
		return copied, nil
	}
	if err := os.MkdirAll(filepath.Dir(copied), 0o777); err != nil {
		return "", err
	}
	return copied, owned.WriteBytes(copied, 0o777, owned.IsProgram, program)
}

// removeProgram removes the copy that an overwritten sweep has left. If that fails, it only takes space.
func removeProgram(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); owned.IsProgram(path) && os.Remove(path) == nil {
			_ = os.Remove(folder)
		}
	}
}

func (s Sweep) record(j job) error {
	file, err := os.OpenFile(s.list(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, strings.TrimSpace(fmt.Sprintln(j.id, j.offset, j.cluster)))
	return errors.Join(err, file.Close())
}

func (s Sweep) submitted() (jobs Jobs, _ error) {
	if err := owned.Claim(s.list(), owned.IsJobList); err != nil {
		return nil, err
	}
	lines, err := os.ReadFile(s.list())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for line := range strings.Lines(string(lines)) {
		var j job
		_, _ = fmt.Sscan(line, &j.id, &j.offset, &j.cluster) // Claim has checked it; the cluster may be absent
		jobs = append(jobs, j)
	}
	return jobs, err
}
