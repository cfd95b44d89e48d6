// Package catalog knows every replica of a run's shared files, and brings those files to the tasks that read them.
//
// A holder is a host or store with room for replicas. A fetch is the step that brings one file to one endpoint, whether
// or not it is kept there. The [Reads] of an attempt are a step that waits for its fetches, and keeps its replicas from being evicted.
//
// The rules of the model are in docs/model. The cases below are too rare for those pages.
//
// # Reads
//
// A task whose host is down, or is a VM without a host, asks for its files once that has changed. A VM that migrates
// takes along the files that have come, and its transfers go on to the old host. If that host fails, they start over to
// the new one.
//
// A fetch stands still for a link that will be repaired. A read whose file is not kept does not hold a copy that is
// made later.
//
// # Writes
//
// A file that is being written has its room at each master's place from the start. But no read waits for it as being on
// its way there.
//
// # Copies
//
// The cache of a rented host serves only that host. A copy that a broker or the upkeep has made counts as read when it is
// begun. It is worth nothing until the policy next counts the file at that cache. After a repair, the stand-ins that are
// no longer needed can be evicted again.
package catalog
