package cli

import "golang.org/x/sys/unix"

// askForHugePages marks the addresses that the heap will grow into as fit for huge pages,
// which many systems give only on request. A large run otherwise spends a quarter of its time
// on page faults and on finding pages. The block is never touched, so it takes no memory, and
// once the caller has had it collected the runtime uses its addresses before it asks for more.
func askForHugePages() {
	for _, resource := range []int{unix.RLIMIT_AS, unix.RLIMIT_DATA} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) != nil || limit.Cur != unix.RLIM_INFINITY {
			return // addresses are scarce
		}
	}
	_ = unix.Madvise(make([]byte, 512<<20), unix.MADV_HUGEPAGE) // a refusal only costs speed
}
