//go:build unix

package cli_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/gridloom/gridloom/internal/testkit/testprogram"
)

// servedBy returns a command for --program, and the folder in which its processes leave their ids.
func servedBy(t *testing.T) (command, pids string) {
	pids = t.TempDir()
	return "serve -digest 1 -pids '" + pids + "'", pids
}

func TestNoProgramOutlivesSimrun(t *testing.T) {
	for signal, status := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143, syscall.SIGKILL: -1} {
		for _, words := range []string{"simrun run", "simrun sweep --out out", "ownrun sweep --out out"} {
			t.Run(signal.String()+" "+words, func(t *testing.T) {
				t.Parallel()
				if signal == syscall.SIGKILL && runtime.GOOS != "linux" {
					t.Skip("only Linux can end a program that hangs after simrun is dead")
				}
				s, args := study{t, t.TempDir()}, strings.Fields(words)
				program, pids := servedBy(t)
				log, err := os.Create(filepath.Join(s.dir, "log"))
				if err != nil {
					t.Fatal(err)
				}
				said := func() string { text, _ := os.ReadFile(log.Name()); return string(text) }
				command := s.command(args[0], append(args[1:], "--workload", "bag", "--broker", "faulty:fault=hang", "--program", program)...)
				command.Stderr, command.SysProcAttr = log, &syscall.SysProcAttr{Setpgid: true}
				s.start(command)
				s.await("the hang", func() bool { return strings.Contains(said(), "hanging") })
				target := command.Process.Pid
				if signal == syscall.SIGINT { // a terminal sends it to the whole group
					target = -target
				}
				_ = errors.Join(syscall.Kill(target, signal), command.Wait(), log.Close()) // the status tells
				testprogram.MustBeGone(t, pids, 2)
				if got := command.ProcessState.ExitCode(); got != status || strings.Contains(said(), "KeyboardInterrupt") || len(s.runs("out")) > 0 {
					t.Errorf("exit status %d, want %d; %d runs are recorded:\n%s", got, status, len(s.runs("out")), said())
				}
			})
		}
	}
}

func TestOnlyTheFlagStartsAProgram(t *testing.T) {
	t.Parallel()
	s := study{t, t.TempDir()}
	program, pids := servedBy(t)
	// The manifest and the failed row both record the command.
	s.expect(1, s.command("simrun", "sweep", "--workload", "bag:tasks=2", "--broker", "faulty", "--set", "sweep.broker=[faulty,faulty:fault=raise,mct]", "--trace", "--jobs", "1", "--out", "out", "--program", program))
	testprogram.MustBeGone(t, pids, 2)
	for status, uses := range map[int][]string{
		0: {"compare out", "report out", "export out runs", "plot out"},
		2: {"run out", "run out --run 1", "sweep out --trace --out out --retry-failed", "sweep out --out again", "tune out --metric makespan --out tuned"},
	} {
		for _, use := range uses {
			s.expect(status, s.command("simrun", strings.Fields(use)...))
		}
	}
	_ = s.command("simrun", "verify", "out").Run() // whatever it makes of the failed run
	for _, key := range []string{"program", "broker", "broker.program", "broker.use", "workload", "workload.program", "platform"} {
		s.expect(2, s.command("simrun", "run", "--workload", "bag", "--set", key+"="+program))
	}
	s.expect(0, s.command("simrun", "__complete", "run", "--program", program, "--broker", ""))
	testprogram.MustBeGone(t, pids, 2)
}
