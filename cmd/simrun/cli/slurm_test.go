//go:build linux

package cli_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gridloom/gridloom/internal/testkit/thorough"
)

const slurmConfig = `ClusterName=test
SlurmctldHost=%[1]s(127.0.0.1)
SlurmctldPort=%[4]d
SlurmdPort=%[5]d
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=%[2]s
SlurmdUser=%[2]s
AuthType=auth/munge
AuthInfo=socket=%[3]s/munge.sock
StateSaveLocation=%[3]s
SlurmdSpoolDir=%[3]s
SlurmctldPidFile=%[3]s/slurmctld.pid
SlurmdPidFile=%[3]s/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=3
ReturnToService=2
NodeName=%[1]s NodeAddr=127.0.0.1 CPUs=16 State=UNKNOWN
PartitionName=main Nodes=ALL Default=YES State=UP
`

// startSlurm starts a one-node Slurm of the test's own, on loopback.
func startSlurm(s study) {
	for _, program := range []string{"munged", "slurmctld", "slurmd", "sbatch"} {
		if _, err := exec.LookPath(program); err != nil || os.Getuid() != 0 {
			if os.Getenv("GRIDLOOM_NEED_SLURM") != "" {
				s.Fatal("Slurm is needed, as root: ", err)
			}
			s.Skip("this needs root, and Slurm's ", program)
		}
	}
	dir, err := os.MkdirTemp("", "slurm") // a socket's path must be short
	me, errUser := user.Current()
	host, errHost := os.Hostname()
	if err != nil || errUser != nil || errHost != nil {
		s.Fatal(err, errUser, errHost)
	}
	s.Cleanup(func() { _ = os.RemoveAll(dir) })
	host, _, _ = strings.Cut(host, ".")
	for name, content := range map[string]string{
		"slurm.conf": fmt.Sprintf(slurmConfig, host, me.Username, dir, freePort(s), freePort(s)), "munge.key": strings.Repeat(dir, 8),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			s.Fatal(err)
		}
	}
	s.Setenv("SLURM_CONF", filepath.Join(dir, "slurm.conf"))
	daemon := func(name string, args ...string) {
		command := s.start(exec.Command(name, args...))
		s.Cleanup(func() { _, _ = command.Process.Signal(syscall.SIGTERM), command.Wait() })
	}
	daemon("munged", "-F", "-f", "--key-file="+dir+"/munge.key", "--socket="+dir+"/munge.sock", "--pid-file="+dir+"/munge.pid", "--seed-file="+dir+"/munge.seed")
	s.await("munge", func() bool { _, err := os.Stat(dir + "/munge.sock"); return err == nil })
	daemon("slurmctld", "-D")
	daemon("slurmd", "-D")
	s.await("the node", func() bool {
		state, _ := exec.Command("sinfo", "-h", "-o", "%T").Output()
		return strings.TrimSpace(string(state)) == "idle"
	})
}

func freePort(s study) int {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		s.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return listener.Addr().(*net.TCPAddr).Port //nolint:forcetypeassert // it is a TCP listener
}

func TestSweepOnSlurm(t *testing.T) {
	thorough.Only(t, "waits for Slurm's daemons")
	s := newStudy(t)
	startSlurm(s)
	queue := func() []string {
		return slices.Sorted(slices.Values(strings.Fields(s.expect(0, s.command("squeue", "-h", "-r", "-o", "%i")))))
	}
	mustSay := func(said, want string) {
		t.Helper()
		if !strings.Contains(said, want) {
			t.Fatalf("want %q, got:\n%s", want, said)
		}
	}
	mustSay(s.expect(1, s.sweep("out", "--on", "slurm", "--shards", "7", "--", "--partition=nowhere")), "invalid partition")

	// Five shards need two arrays. The one that is finished already is left out.
	s.expect(0, s.sweep("out", "--shard", "1/5"))
	mustSay(s.expect(0, s.sweep("out", "--on", "slurm", "--shards", "5", "--detach", "--", "--hold")), "submitted 4 of 5 shards")
	held := queue()
	if len(held) != 4 || !strings.HasSuffix(held[1], "_2") || !strings.HasSuffix(held[3], "_1") {
		t.Fatalf("the queue has %v", held)
	}
	again := s.sweep("out", "--on", "slurm", "--detach")
	again.Env = append(os.Environ(), "SQUEUE_STATES=RUNNING", "SQUEUE_NAMES=other", "SQUEUE_PARTITION=other")
	if said := s.expect(0, again); strings.Contains(said, "submitted") {
		t.Fatalf("queued shards were submitted again:\n%s", said)
	}

	// Two are lost, and only they are submitted again, still as fifths.
	s.expect(0, s.command("scancel", held[1], held[3]))
	s.expect(0, s.command("scontrol", "release", held[0]+","+held[2]))
	said := s.expect(0, s.sweep("out", "--on", "slurm", "--shards", "9", "--sbatch=--cpus-per-task=4"))
	mustSay(said, "keeps the 5 shards")
	mustSay(said, "submitted 2 of 5 shards")
	s.mustEqualUndisturbed("out")
	if logs, _ := filepath.Glob(filepath.Join(s.dir, "out", "slurm", "*_*.log")); len(logs) != 4 {
		t.Errorf("the logs are %v", logs)
	}

	// The shards start the program.
	s.expect(0, s.sweep("served", "--on", "slurm", "--shards", "2", "--program", "serve -digest 'a $b'", "--set", "sweep.broker.base=[faulty]", "--set", "repeats=1"))
	if runs := s.runs("served"); len(runs) != 6 {
		t.Errorf("the program has served %d runs", len(runs))
	}

	// A limit on running tasks holds across arrays, which take turns.
	s.expect(0, s.sweep("few", "--on", "slurm", "--detach", "--", "--hold", "--quiet", "--array=0-4%2"))
	jobs := s.expect(0, s.command("scontrol", "--oneliner", "show", "job"))
	if strings.Count(jobs, "ArrayTaskThrottle=2") != 2 || strings.Count(jobs, "Dependency=afterany:") != 1 || len(queue()) != 5 {
		t.Fatalf("the jobs are:\n%s", jobs)
	}
	s.expect(0, s.command("scancel", "--name=gridloom"))

	// A whole node gets a worker for each CPU, even if it is asked for from within another job.
	slow := s.sweep("slow", "--on", "slurm", "--shards", "1", "--detach", "--set", "broker.think_time=0.2", "--set", "repeats=1000", "--", "--exclusive")
	slow.Env = append(os.Environ(), "SLURM_CPUS_PER_TASK=1")
	s.expect(0, slow)
	s.await("a first part", func() bool { return len(s.runs("slow")) > 0 })
	mustSay(commandsIn(s.dir), "--jobs 16 ")

	// scancel's SIGTERM reaches simrun, which keeps its runs and says so.
	s.expect(0, s.command("scancel", queue()...))
	s.await("the job's end", func() bool { return len(queue()) == 0 })
	mustSay(s.expect(0, s.command("sh", "-c", "cat slow/slurm/*.log")), "of 12,000 runs are kept")
}

// commandsIn returns the command lines of the processes that name a folder.
func commandsIn(dir string) (lines string) {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if line, _ := os.ReadFile(file); strings.Contains(string(line), dir) {
			lines += strings.ReplaceAll(string(line), "\x00", " ") + "\n"
		}
	}
	return lines
}
