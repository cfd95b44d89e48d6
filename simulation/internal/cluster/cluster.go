package cluster

// Tasks is those who run tasks on the cluster.
type Tasks interface {
	// Reopen tells that a host has come on, and so has room.
	Reopen(host int)
	// Evict takes all that is placed on some hosts, which are in rising order, off them.
	Evict(hosts []int, cause string)
	// LoseMemory tells that a host has failed, or a VM has stopped.
	LoseMemory(host int)
	// Disconnect tells that some hosts have failed, once their tasks are off them, and that some have lost their data.
	Disconnect(failed, lost []int)
	// Reconnect tells that a host has been repaired, or that a VM has another.
	Reconnect()
	// Rescue tells that a host has come up, so that tasks need not wait for those that are down. With
	// replan, no planned step that has not started keeps its place.
	Rescue(replan bool)
	// RejectUnfit tells that a host has gone for good.
	RejectUnfit()
	// AnyLeft reports whether a task has yet to end, or to arrive.
	AnyLeft() bool
	// MayRunAgain reports whether a task that is done could yet lose its results.
	MayRunAgain() bool
}
