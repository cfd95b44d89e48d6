package verify_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/verify"
	"github.com/gridloom/gridloom/traces"
)

// copyOf returns the first stay of a file at a place.
func (tr *trace) copyOf(file, at string) *traces.Replica {
	return &tr.Replicas[slices.IndexFunc(tr.Replicas, func(row traces.Replica) bool { return row.File == file && row.At == at })]
}

func (tr *trace) dropCopies(file, at string) {
	tr.Replicas = slices.DeleteFunc(tr.Replicas, func(row traces.Replica) bool { return row.File == file && row.At == at })
}

func (tr *trace) readBy(task string) *traces.Read {
	return &tr.Reads[slices.IndexFunc(tr.Reads, func(row traces.Read) bool { return row.Task == task })]
}

func (tr *trace) end(file, at string, finish float64, status string) {
	tr.copyOf(file, at).Finish, tr.copyOf(file, at).Status = finish, status
}

// A file takes 2 s, and a task 1 s. The cache holds two files, and c comes at 30.
const fiveReads = `
network: ideal
platform: {bandwidth: 1, hosts: [{name: home}, {name: other}, {name: w, speed: 1, cache: 4, transfer_price: 1e9}]}
workload:
  files: [{name: a, bytes: 2, at: [home]}, {name: b, bytes: 2, at: [home]}, {name: c, bytes: 2, at: [home]}]
  tasks:
    - {id: t0, work: 1, host: w, reads: [a]}
    - {id: t1, work: 1, host: w, submit: 10, reads: [a]}
    - {id: t2, work: 1, host: w, submit: 20, reads: [b]}
    - {id: t3, work: 1, host: w, submit: 30, reads: [c]}
    - {id: t4, work: 1, host: w, submit: 40, reads: [c]}
`

func TestForgedReads(t *testing.T) {
	catchAll(t, simulated(t, fiveReads), []forgery{
		{verify.Accounting, "has no such read", func(tr *trace) { tr.readBy("t0").File = "b" }},
		{verify.Accounting, "has it at 4 and releases it at 3", func(tr *trace) { tr.readBy("t0").Arrived = new(4.0) }},
		{verify.Reads, "no read keeps", func(tr *trace) { tr.Reads = tr.Reads[1:] }},
		{verify.Reads, "starts at 1, but", func(tr *trace) { tr.task("t0").Start = new(1.0) }},
		{verify.Reads, "no attempt ends then", func(tr *trace) { tr.readBy("t1").Released = 12 }},
		{verify.Reads, "before its job", func(tr *trace) { tr.readBy("t1").Asked = 9 }},
		{verify.Reads, "is a hit", func(tr *trace) { tr.readBy("t0").Hit = true }},
		{verify.Reads, "is a miss", func(tr *trace) { tr.readBy("t1").Hit = false }},
		{verify.Reads, "there from the first", func(tr *trace) { tr.readBy("t1").Arrived = new(10.5) }},
		{verify.Reads, "no transfer brings", func(tr *trace) { tr.dropTransfer("b") }},
		{verify.Reads, "is there at 2", func(tr *trace) { tr.readBy("t0").Arrived = new(2.5) }},
		{verify.Reads, "waits until 1", func(tr *trace) { tr.transfer("a").Start = 1 }},
		{verify.Fetch, "no whole copy", func(tr *trace) { tr.transfer("a").Src = "other" }},
		{verify.Fetch, "moves 1 bytes", func(tr *trace) { tr.transfer("a").Bytes = 1 }},
		{verify.Fetch, `charged to job "t1"`, func(tr *trace) { tr.transfer("a").Job = new("t1") }},
		{verify.Fetch, "charged to no job", func(tr *trace) { tr.transfer("a").Job = nil }},
		{verify.Fetch, "is sent twice", func(tr *trace) { tr.resend("a", 1) }},
		{verify.Fetch, "is needless", func(tr *trace) { tr.resend("a", 10) }},
		{verify.Wanted, "while no task waits", func(tr *trace) { tr.resend("b", 5) }},
		{verify.Wanted, "not lost its last reader", func(tr *trace) { tr.transfer("a").Status = new(traces.TransferCancelled) }},
		{verify.Accounting, "brings no shared file", func(tr *trace) { tr.transfer("a").File = new("z") }},
		{verify.Jobs, `"t1" has cost 2`, func(tr *trace) { tr.Detail.Jobs[1].Cost = new(2.0) }},
		{verify.Figures, "hit_ratio is 0.5, but the detail tables make it 0.4", func(tr *trace) { tr.HitRatio = new(0.5) }},
		{verify.Figures, "files_lost is 1", func(tr *trace) { tr.FilesLost = new(int64(1)) }},
		{verify.Status, "failed for a file", func(tr *trace) { tr.unstart("t4", "failed", traces.CauseFile) }},
	})
}

func (tr *trace) resend(name string, start float64) {
	again := *tr.transfer(name)
	again.Start, again.Finish = start, start+again.Finish-again.Start
	tr.Transfers = append(tr.Transfers, again)
}

func TestForgedCopies(t *testing.T) {
	catchAll(t, simulated(t, fiveReads), []forgery{
		{verify.Accounting, "lacks one of those", func(tr *trace) { tr.copyOf("a", "w").At = "nowhere" }},
		{verify.Accounting, "one is unknown", func(tr *trace) { tr.copyOf("a", "w").Status = "gone" }},
		{verify.Accounting, "is whole at 99", func(tr *trace) { tr.copyOf("a", "w").Ready = new(99.0) }},
		{verify.Replicas, "has 1 bytes", func(tr *trace) { tr.copyOf("a", "w").Bytes = 1 }},
		{verify.Replicas, "no row for its master", func(tr *trace) { tr.dropCopies("a", "home") }},
		{verify.Replicas, "is no master copy", func(tr *trace) { tr.copyOf("a", "w").Origin = traces.OriginMaster }},
		{verify.Replicas, "the second there", func(tr *trace) { tr.Replicas = append(tr.Replicas, *tr.copyOf("b", "w")) }},
		{verify.Replicas, "without a cache", func(tr *trace) { tr.copyOf("a", "w").At = "other" }},
		{verify.Replicas, "makes no such copy", func(tr *trace) { tr.copyOf("a", "w").Origin = traces.OriginPolicy }},
		{verify.Replicas, "no task misses", func(tr *trace) { tr.copyOf("b", "w").Start = 19 }},
		{verify.Replicas, "no transfer has brought", func(tr *trace) { tr.copyOf("b", "w").Ready = new(21.0) }},
		{verify.Replicas, "is not whole when", func(tr *trace) { tr.copyOf("b", "w").Ready = nil }},
		{verify.Replicas, "the run ends at 41", func(tr *trace) { tr.copyOf("b", "w").Finish = 40 }},
		{verify.Replicas, "is cancelled, but", func(tr *trace) { tr.copyOf("a", "w").Status = traces.ReplicaCancelled }},
		{verify.Replicas, "loses no data", func(tr *trace) { tr.copyOf("a", "w").Status = traces.ReplicaLost }},
		{verify.Replicas, "lru keeps every file", func(tr *trace) { tr.dropCopies("b", "w") }},
		{verify.MinCopies, "made as a repair", func(tr *trace) { tr.copyOf("a", "w").Origin = traces.OriginRepair }},
		{verify.Storage, "holds 6 at 30", func(tr *trace) { tr.end("a", "w", 41, traces.ReplicaKept) }},
		{verify.Eviction, "is a master copy", func(tr *trace) { tr.end("a", "home", 30, traces.ReplicaEvicted) }},
		{verify.Eviction, "at 2.5, while it is in use", func(tr *trace) { tr.copyOf("a", "w").Finish = 2.5 }},
		{verify.Eviction, "at 10.5, while it is in use", func(tr *trace) { tr.copyOf("a", "w").Finish = 10.5 }},
		{verify.Eviction, "at most 4 of 4 bytes", func(tr *trace) { tr.copyOf("a", "w").Finish = 25 }},
	})
}

// By 30, a has been read twice and b once, but later.
func TestEachPolicyHasItsOwnVictim(t *testing.T) {
	victims := map[string]string{"lru": "a", "lfu": "b", "{use: lfu, window: 25}": "a", "{use: lfu, window: 35}": "b"}
	for made, victim := range victims {
		tr := simulate(t, fiveReads+"replication: "+made)
		for claimed, wanted := range victims {
			tr.setup = setUp(t, fiveReads+"replication: "+claimed)
			if victim == wanted {
				expectNone(t, tr.audit())
			} else {
				expect(t, tr.audit(), verify.Eviction, `file "`+wanted+`" goes first`)
			}
		}
		tr.setup = setUp(t, fiveReads+"replication: none")
		expect(t, tr.audit(), verify.Replicas, "the policy none makes no such copy")
	}
}

// Fast and slow send 4 and 2 bytes in 2 s. Late is still in its latency then.
func TestForgedSources(t *testing.T) {
	const scenario = `
platform:
  hosts: [{name: slow}, {name: fast}, {name: late}, {name: w}, {name: apart}]
  links: [{between: [slow, w], bandwidth: 1}, {between: [fast, w], bandwidth: 2}, {between: [late, w], bandwidth: 9, latency: 7}]
workload:
  files: [{name: f, bytes: 6, at: [slow, fast, late]}]
  tasks: [{id: t, work: 1Gf, host: w, reads: [f]}]
replication: `
	claim := func(from, to string) func(*trace) {
		return func(tr *trace) { tr.setup = setUp(t, strings.Replace(scenario+"{sources: 3}", from, to, 1)) }
	}
	catchAll(t, simulated(t, scenario+"{sources: 3}"), []forgery{
		{verify.Fetch, "moves 7 bytes in 3 parts", func(tr *trace) { tr.Transfers[0].Bytes++ }},
		{verify.Fetch, "do not start and end together", func(tr *trace) { tr.Transfers[0].Finish = 1 }},
		{verify.Fetch, "may draw on 2 sources", claim("sources: 3", "sources: 2")},
		{verify.Fetch, "twice", func(tr *trace) { tr.Transfers[1].Src = tr.Transfers[0].Src }},
		{verify.Source, `and not on host "late"`, func(tr *trace) { tr.Transfers = tr.Transfers[:2] }},
		{verify.FairShare, "has 3 bytes", func(tr *trace) { tr.Transfers[0].Bytes, tr.Transfers[1].Bytes = 3, 3 }},
	})
	catchAll(t, simulated(t, scenario+"lru"), []forgery{
		{verify.Source, `that at host "fast" takes 3 s`, func(tr *trace) { tr.Transfers[0].Src = "slow" }},
	})
}

// The file is written at 1, and is at home at 3. It is in the store at 5, and on w at 7.
func TestForgedWrites(t *testing.T) {
	catchAll(t, simulated(t, `
network: ideal
platform:
  bandwidth: 1
  hosts: [{name: home}, {name: w, speed: 1, site: east}]
  stores: [{name: disk, site: east, capacity: 9}]
workload:
  files: [{name: f, bytes: 2, at: [home]}, {name: g, bytes: 5, at: [disk]}]
  tasks:
    - {id: writer, work: 1, host: w, writes: [f]}
    - {id: reader, work: 1, host: w, reads: [f]}
`), []forgery{
		{verify.Staging, "never leaves", func(tr *trace) { tr.Transfers = tr.Transfers[1:] }},
		{verify.Replicas, "has not brought it there then", func(tr *trace) { tr.copyOf("f", "home").Ready = new(1.0) }},
		{verify.Replicas, "is never whole", func(tr *trace) { tr.copyOf("f", "home").Ready = nil }},
		{verify.Precedence, "its job waits until 3", func(tr *trace) { tr.task("reader").Start = new(2.0) }},
		{verify.Precedence, "has ready 0", func(tr *trace) { tr.task("reader").Ready = new(0.0) }},
		{verify.Source, `on its way to store "disk"`, func(tr *trace) { tr.trip("f", "w").Src = "home" }},
		{verify.Stores, "peak_bytes 5, but its transfers make it from 7", func(tr *trace) { tr.Stores[0].PeakBytes = 5 }},
	})
}

// A second copy of f is on a from 0. The failure at 5 takes that, so b gets one; g is lost then.
func TestForgedUpkeep(t *testing.T) {
	catchAll(t, simulated(t, `
network: ideal
replication: {min_copies: 2}
recovery: {data: lost}
platform: {bandwidth: 1, hosts: [{name: home, speed: 1, site: east}, {name: a, cache: 5}, {name: b, cache: 2, site: east}]}
workload:
  files: [{name: f, bytes: 2, at: [home]}, {name: g, bytes: 3, at: [a]}]
  tasks: [{id: t, work: 20, host: home}, {id: reader, work: 1, submit: 9, reads: [g]}]
failures: [{host: a, at: 5, repair: 50}]
`), []forgery{
		{verify.MinCopies, `1 of 2 copies up or on their way after 5, but host "b"`, func(tr *trace) { tr.dropCopies("f", "b") }},
		{verify.MinCopies, "leaves 1 whole copies up", func(tr *trace) { tr.end("f", "b", 15, traces.ReplicaEvicted) }},
		{verify.Replicas, "has lost its data before", func(tr *trace) { tr.end("g", "a", 20, traces.ReplicaKept) }},
		{verify.Figures, "files_lost is 0", func(tr *trace) { tr.FilesLost = new(int64(0)) }},
		{verify.Cutoff, `host "a" is down`, func(tr *trace) { tr.trip("f", "b").Src = "a" }},
	})
}

// The first lease is from 0 to 3.
func TestForgedRentedCaches(t *testing.T) {
	catchAll(t, simulated(t, `
network: ideal
platform: {bandwidth: 1, hosts: [{name: home}, {name: w, speed: 1}, {name: r, speed: 1, cache: 9, rental: {price: 1, billing: 0}}]}
workload:
  files: [{name: f, bytes: 2, at: [home]}]
  tasks: [{id: t, work: 1, host: r, reads: [f]}, {id: u, work: 9, host: w, submit: 2.5, reads: [f]}]
`), []forgery{
		{verify.Replicas, "outlasts a lease that ends at 3", func(tr *trace) {
			tr.end("f", "r", 13.5, traces.ReplicaKept)
			tr.readBy("t").Released = 2.5
		}},
		{verify.Replicas, "is in use then", func(tr *trace) { tr.readBy("t").Released = 4 }},
		{verify.Fetch, "which is rented", func(tr *trace) { tr.trip("f", "w").Src = "r" }},
	})
}

func TestATaskNeedsARouteFromAMaster(t *testing.T) {
	catchAll(t, simulated(t, `
platform: {hosts: [{name: near}, {name: apart}], stores: [{name: s, bandwidth_to: {near: 1}}]}
workload:
  files: [{name: f, bytes: 2, at: [s]}]
  tasks: [{id: t, work: 1, reads: [f]}, {id: u, work: 1, host: apart, reads: [f]}]
`), []forgery{
		{verify.Status, "is rejected, but", func(tr *trace) { tr.unstart("t", "rejected", traces.CauseNoFit) }},
	})
}

func TestTheDataGridExamplesVerify(t *testing.T) {
	paths, err := filepath.Glob("../../experiment/testdata/datagrid/*.yaml")
	must(t, err)
	if len(paths) == 0 {
		t.Fatal("there are no examples")
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".yaml")
		t.Run(name, func(t *testing.T) { expectNone(t, example(t, "datagrid/"+name, "")().audit()) })
	}
}

func TestAMissingCopyMustEvictAnIdleOne(t *testing.T) {
	catchAll(t, example(t, "datagrid/room-for-the-smaller", ""), []forgery{
		{verify.MinCopies, `"small" has 1 of 2 copies up or on their way after 10`, func(tr *trace) {
			tr.dropCopies("small", "w")
			tr.end("brief", "w", 24, traces.ReplicaKept)
		}},
	})
}

// The file is whole on w at 1, and waits for se until w loses it at 3. The other task runs until 10.
func TestAMasterIsCancelledOnlyAsItsFileIsLost(t *testing.T) {
	catchAll(t, simulated(t, `
recovery: {data: lost}
platform: {bandwidth: 1, hosts: [{name: w, speed: 1}, {name: se}, {name: x, speed: 1}]}
workload:
  files: [{name: f, bytes: 4, at: [w, se]}]
  tasks: [{id: writer, work: 1, host: w, writes: [f]}, {id: other, work: 10, host: x}]
failures: [{host: se, at: 0.5, repair: 5}, {host: w, at: 3, repair: 1}]
`), []forgery{
		{verify.Staging, "never leaves", func(tr *trace) { tr.copyOf("f", "se").Finish = 2 }},
		{verify.Staging, "never leaves", func(tr *trace) { tr.copyOf("f", "se").Finish = 12 }},
		{verify.Staging, "never leaves", func(tr *trace) { tr.end("f", "w", 10, traces.ReplicaKept) }},
	})
}
