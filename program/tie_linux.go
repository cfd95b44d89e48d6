package program

import "golang.org/x/sys/unix"

// tieToUs has the kernel kill a process group when we die, even of SIGKILL. Pdeathsig would reach only the child.
//
// We hold both ends of a pipe, and each is set to send the group SIGKILL in place of SIGIO. Whichever end our
// death closes first makes the other signal. If any of this is refused, the child still sees its input end.
func tieToUs(group int) (untie func()) {
	var ends [2]int
	if unix.Pipe2(ends[:], unix.O_CLOEXEC) != nil {
		return func() {}
	}
	for _, end := range ends {
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETOWN, -group)
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETSIG, int(unix.SIGKILL))
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETFL, unix.O_ASYNC)
	}
	return func() { _, _ = unix.Close(ends[0]), unix.Close(ends[1]) }
}
