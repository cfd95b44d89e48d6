//go:build unix

package program

import (
	"os/exec"
	"syscall"
)

// startFamily starts a command in a process group of its own, which the terminal's Ctrl-C does not reach.
// The function kills what is left of that group.
func startFamily(command *exec.Cmd) (kill func(), _ error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		return nil, err
	}
	group := command.Process.Pid
	untie := tieToUs(group)
	return func() {
		_ = syscall.Kill(-group, syscall.SIGKILL) // it may be empty
		untie()
	}, nil
}
