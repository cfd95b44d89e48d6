package verify

// A Rule is something that every honest result obeys. Each rule's comment states it in full, and then what the
// audit allows where the rows leave something open. The allowances for rounding are in rounding.go.
//
// Three gaps in the rows cause most allowances. A task that loses its place before it starts leaves no row. No row
// says that an attempt is a copy. No row says in which order the things of one instant happened, so any order passes.
type Rule string

// The rules of tasks.
const (
	// Accounting holds when every task and listed transfer has its rows, and there are no others. Attempts count
	// from 1 in order of ending. A task that ends without a start has a last row without host or times.
	Accounting Rule = "accounting"

	// Submitted holds when each job of the broker's own is a sound graph with a new name. Its tasks are then audited
	// like the workload's. A split has just the leaders, workers, work and data that its divisible task calls for,
	// and all its units.
	Submitted Rule = "submitted"

	// Status holds when each cause fits its status:
	//   - no-fit, exactly when no hosts could ever run the task;
	//   - parent, only when a parent is not done, or lost its outputs and could not be done again;
	//   - file, only when a file that the task reads is lost or was never written.
	//
	// A task that only VMs could run may also be no-fit if some host that carries VMs lacks its routes. So it may if
	// all those VMs have a lifetime or an idle timeout, or were rejected.
	Status Rule = "status"

	// Placement holds when a task has the cores and nodes that it asks for, at one site, on hosts with its tags,
	// memory, times, site and rights. It has the hosts that it names, and is led by the first. No two distinct tasks
	// of a job end on one host.
	Placement Rule = "placement"

	// Precedence holds when no attempt starts before its task is ready. A task is ready at the later of its submit
	// time and its parents' first done finishes. If an input was lost before then, it may be ready when that parent
	// is done again.
	Precedence Rule = "precedence"

	// DataArrival holds when each input is on the lead host by the start, and no failure has lost it there since it came.
	//
	// Data on a VM must count as lost if the VM ran on the host that lost its data. They may when any host does.
	DataArrival Rule = "data-arrival"

	// Dispatch holds when an attempt starts no sooner than interval and delay after its task is ready and its job has
	// started up. One dispatcher must be able to have served all attempts in time.
	Dispatch Rule = "dispatch"

	// Cores holds when core_ids matches the shares of space-shared hosts, and no core has two owners. A task of no
	// duration may sit between two others, but not inside one.
	Cores Rule = "cores"

	// Memory holds when no host's tasks hold more than it has, each from its start up to its finish. Nor do its VMs,
	// unless the platform overcommits. A VM holds memory while it boots, and at both ends while it migrates.
	//
	// What a VM holds while its host wakes is not counted. Nor is a placement that a failure ends before it runs.
	Memory Rule = "memory"

	// Resources holds when each attempt holds just what its task asks for, in units that its hosts have. The shares of
	// a unit never add up to more than 1. A host's VMs hold no more than it has.
	Resources Rule = "resources"

	// Duration holds when an attempt gets just the time for its unsaved work, its checkpoints and any cost of
	// preemption, with noise, at the pace of its slowest host. One that is cut short gets less. The pace is integrated
	// over P-states, switches, time sharing and background load.
	Duration Rule = "duration"

	// Walltime holds when a task is killed exactly if it would run past its walltime, and at that moment. Preempted
	// attempts whose progress is kept use the walltime up. A task with overuse is never killed.
	Walltime Rule = "walltime"

	// Reservations holds when a job runs only within its reservation, until that ends. Other tasks keep out, and start
	// only if their estimates keep them clear. An attempt with the cause reservation ends just when that demands.
	Reservations Rule = "reservations"
)

// The rules of failures and preemption.
const (
	// Outages holds when that table has just the scenario's outages of hosts and links, joined where they touch and
	// cut to the run. An outage of no length has no row.
	Outages Rule = "outages"

	// Failures holds when no attempt starts on a host that is down, or runs through a failure. One with the cause
	// failure ends just when a host of its own fails.
	Failures Rule = "failures"

	// Retries holds when a task ends failed exactly if failures have cut it short more often than its retries allow.
	//
	// A task that may have copies may outlast its retries; see mayBeCopy.
	Retries Rule = "retries"

	// Checkpoints holds when saved is the most that the complete checkpoints of earlier attempts had kept. A task that
	// is done again starts from the beginning.
	Checkpoints Rule = "checkpoints"

	// Preemption holds when a task resumes with the work that it had done, or under "progress: lost" with what its
	// checkpoints had kept. A task that keeps more was moved: its whole memory has gone from each old host to the new
	// one of the same rank. A task does not run while its memory moves. No task's last row is preempted.
	//
	// Under "progress: kept", a move without its memory reads as a preemption and a new place, and passes.
	Preemption Rule = "preemption"

	// Remakes holds when a task that is done runs again only for a lost output. That output has no other copy, and a
	// reader still needs it or it is still to be staged out.
	//
	// A task that may have copies may be done twice without a loss; see mayBeCopy.
	Remakes Rule = "remakes"
)

// The rules of power.
const (
	// PStates holds when each core's rows tile the run, in states that its host has, and each switch takes its
	// latency. The states that tasks ask for are taken as they are.
	PStates Rule = "pstates"

	// Governor holds when performance and powersave never switch, and ondemand and conservative switch at their
	// samples as the load of each period requires, polling included. Under a broker, a host's idle cores are all in
	// one state.
	Governor Rule = "governor"

	// Modes holds when a host is failed just during its outages, and goes to rest and back by transitions that take
	// their time. It runs tasks or VMs only when on.
	//
	// A host with `after` that runs tasks may be on and idle only for these reasons:
	//   - It had a task, or came on, no more than `after` ago.
	//   - A task starts, or is planned to start, on it before it could rest and be back.
	//   - A task was planned to start on it no more than `after` ago.
	//   - A task of several hosts is ready, and later starts on it.
	//
	// No row says when a task's data were expected, or where a task that failed with its parent was planned. Each such
	// task excuses one more wait of `after` and both transitions. The check begins after the last failure, repair or
	// reservation, and under a broker that may unassign tasks, after the last start. In a stopped run it ends when the
	// first job arrives that has a task left unstarted.
	//
	// A host may rest early or wake late, and one that carries VMs need not rest. A broker that is not built in may
	// switch a host back on at once, so under it a host whose transitions take no time is not checked.
	Modes Rule = "modes"

	// Energy holds when each device's power rows tile the run, with the watts and working watts that its tasks,
	// transfers, polling, P-states and mode cause. Energy and its parts are their integrals, for each device and for the run.
	Energy Rule = "energy"

	// Tariffs holds when energy_cost and carbon are the integrals of the power rows at each device's tariff.
	//
	// For a tariff that changes more than spareSteps times, the simulator's own integral is used.
	Tariffs Rule = "tariffs"
)

// The rules of data and shared files.
const (
	// Staging holds when a file has its size, with noise, and its home. An input comes before the start, and once for
	// each job and host unless it is lost. An output leaves when and where its task is first done, or after a failure
	// from a host that still has it. A shared file that is lost leaves no more.
	Staging Rule = "staging"

	// Storage holds when, with stores, no datum goes from host to host. It is written from where its producer was first
	// done, or after a failure from any host that has the outputs. It is read from where it was last written. It is
	// written again only after a read, once a reader can have lost its place.
	//
	// No store or cache holds more than its capacity, shared files included. A cancelled write holds room for the whole
	// datum until then. No row says just when a store has room again, so capacity is checked with the earliest times.
	Storage Rule = "storage"

	// Reads holds when each attempt has each of its shared files on its lead by its start, and holds it until it ends.
	// A file arrives with the first transfer that brings it, or at once if it is there. A read is a hit just when the
	// file was whole on the host, or in the store of its site.
	//
	// A VM may have left a host that then failed before its files had come, and the table has only its new host. In
	// such a run hits, arrivals, [Wanted] and the use of copies are not checked.
	Reads Rule = "reads"

	// Replicas holds when each master copy has one row. A written master is whole when its writer's transfer ends, and
	// jobs that read it are ready no earlier. Any other copy is in a cache or store, has a cause that the policy allows,
	// and is whole when its transfer ends. A copy is lost just when its host loses its data, or ends a lease while the
	// copy is idle. The policies lru, lfu and popular keep every file for which room can be made.
	//
	// Which files economic keeps is not checked. Nor is where a pushed or repaired copy goes.
	Replicas Rule = "replicas"

	// Fetch holds when the parts of a shared file's transfer start and end together, and sum to the file. They come
	// from whole copies, in stores or on distinct hosts that are not rented. No file goes to a place that has it, or
	// twice at once. The job that pays has asked for it.
	Fetch Rule = "fetch"

	// Source holds when a file that is in the store of a host's site comes from there. Any other transfer draws on as
	// many copies as it may, and on the fastest.
	//
	// The fastest are checked only on routes that do not change, and then on the ideal network or while no other
	// transfer is under way.
	Source Rule = "source"

	// Eviction holds when no master copy is evicted, nor a copy in use, nor one whose room is not needed. Under a
	// built-in policy, no idle copy stays that should have gone first.
	//
	// A copy that may stand in for a master may stay. Victims, files that are not kept, and missing copies are checked
	// for a fixed amount of work in each run, about 30 million comparisons.
	Eviction Rule = "eviction"

	// MinCopies holds when no eviction leaves too few copies up, and no repair is made while enough masters are up.
	// While tasks are left, no file is short of copies if a cache or store has room for it, or can make some.
	MinCopies Rule = "min-copies"
)

// The rules of transfers. Those on time and bandwidth hold a cancelled transfer to the bytes that it did move.
const (
	// Transfer holds when a datum has its size, with noise, and moves only to a host that lacks it, from one that has it
	// then. So does each segment of a datum that goes in parts. A listed transfer has its ends, size and start, unless a
	// host is down then. A cancelled transfer has at most its size, and brings nothing.
	Transfer Rule = "transfer"

	// Cutoff holds when no transfer runs while a host at either end is down, unless recovery.data is kept. Even then a
	// task's memory moves only to a host that is up, from a host or VM that has been up since the task ran there.
	// A listed transfer, or a file that goes out, is cancelled only when one of its ends fails. A listed one is given up
	// only for a host that is never repaired.
	Cutoff Rule = "cutoff"

	// Wanted holds when an input or a file moves only while a reader, or a copy in the background, can be waiting for
	// it. It is cancelled only when one of its ends fails, or its readers can have failed or lost their places. The
	// failure of another host is a cause only if a reader has several hosts, data are lost, or plans are taken back at repairs.
	//
	// A transfer that no attempt reads passes if a failure, a repair or a reservation comes at or after its end. With
	// VMs, or under a broker that may unassign tasks, a task may lose its place at any time. The rule then finds only
	// the transfers that outlast all their readers, when those have failed with a parent.
	Wanted Rule = "wanted"

	// Route holds when a transfer's links are the platform's route.
	//
	// A transfer to or from a VM that is submitted, but has no known place, may take any host's route. Each host whose
	// route has the row's links may then charge its transfer_price.
	Route Rule = "route"

	// TransferTime holds when a transfer takes latency + overheads + bytes / bottleneck: exactly under ideal, and at
	// least under fair and exclusive. With an empty route it takes no time. Where links change, the bottleneck is the
	// narrowest at each moment, and 0 while one is down.
	//
	// On routes that change, times and capacities are checked only for the first tens of millions of steps.
	TransferTime Rule = "transfer-time"

	// LinkDown holds when no transfer ends while a link of its route is down or at 0, not even one of 0 bytes.
	LinkDown Rule = "link-down"

	// LinkCapacity holds when, under fair, some rates within each link's bandwidth get all its transfers through in
	// their recorded times.
	LinkCapacity Rule = "link-capacity"

	// FairShare holds when, under fair, max-min rates move just each transfer's bytes. The rates are replayed from the
	// recorded starts and finishes, and the links' changes.
	//
	// The replay stops after a fixed amount of work. The transfers that are left must be no slower than an equal share
	// of their links would make them. Where that check too would take long, a weaker bound stands in. On a route that
	// changes the equal share is not checked.
	FairShare Rule = "fair-share"

	// Exclusive holds when, under exclusive, no link or port has two holders. For its last overheads + bytes / bottleneck
	// seconds, a transfer holds its sender's send port, its receiver's receive port and its links. It holds a duplex
	// link in one direction, a shared link whole, and an unshared link never. An empty route holds nothing. A hold of no
	// length may sit between two others, but not inside one.
	//
	// A hold's beginning is worked out from its finish, and has the allowance of a duration. A transfer may wait longer
	// than it must, or out of turn.
	Exclusive Rule = "exclusive"
)

// The rules of clouds.
const (
	// Stays holds when a VM's stays follow one another, on hosts with its cores, memory, tags and site. It boots after
	// its submit time and after each failure. It runs for just its lifetime, or to the end of the run. Its tasks run only
	// while it does, and one with the cause vm ends with it.
	//
	// With an idle timeout it may end sooner, but only that long after its last task or boot, and with no transfer
	// leaving it. It lasts longer only where tasks or outputs may have kept it. Whether a VM had to be rejected is
	// the broker's policy.
	Stays Rule = "stays"

	// Migrations holds when each move has its rounds, one after another, with the bytes and the last round that
	// pre-copy gives. Any other round is of a migration that was called off for cause, and ends then.
	Migrations Rule = "migrations"

	// CPU holds when a stay's demanded, lost and served work are the integrals of its curve or its busy cores, its
	// migrations, and its proportional share. No host serves more than it has. Its tasks' durations, its energy and its
	// busy time are held to the same shares.
	//
	// A broker that is not built in may have suspended a VM, which leaves no row. Under such a broker there are only
	// upper bounds on a host whose VMs ever ask for more than it has, or where one got or lost less than it should. No
	// VM or task then gets more than it asks for, and the host's watts are those of some load up to what is asked.
	//
	// On an overloaded host with both tasks and curves, no row says just when the curves' mean was taken. Work, paces
	// and watts must lie between what the least and the most of the curves give, up to the next sample. With flat
	// curves that is exact.
	CPU Rule = "cpu"

	// Leases holds when a rented host's leases lie apart and within the run, and are billed by its terms. It runs tasks
	// only while it is leased and has booted. No lease runs through a failure. Only a failure ends a lease during a
	// transfer from its host, or before an output has left for its home, its store or a reader that kept its place.
	//
	// How long a lease is kept after that is the broker's policy.
	Leases Rule = "leases"
)

// The rules of totals.
const (
	// Hosts holds when each host has one row, as in the platform, whose busy time and cost follow from the tasks and
	// transfers. Those of a VM count for the host that carries it.
	Hosts Rule = "hosts"

	// Stores holds when each store has one row, whose figures follow from the transfers.
	//
	// Its peak_bytes must lie between what the earliest and the latest freeing of room give.
	Stores Rule = "stores"

	// Jobs holds when each job that has arrived has one row, with the kind, user, times, status, slowdown, deadline and
	// cost that the workload and the other tables give it. Its cost includes its shares of rent, and what the hosts of
	// its VMs charge. Three of those are only bounded:
	//   - The finish has only a lower bound if a task never started, or a failure may have held up a file that goes out.
	//   - For the slowdown, a task's least time may lie between that on the fastest host with its needs and that on the
	//     host which ran it. This concerns tasks of several hosts or with staged files, and runs with stores or VMs.
	//   - A share of rent may be off by shareSlack. What a task pays in a VM has the bounds of that VM's share.
	Jobs Rule = "jobs"

	// Market holds when a job that is done pays the price of its last sale, and no other sale is paid. Each sale has
	// the list cost of what started under it. Each site has one row, whose revenue, expenses and profit follow from
	// its hosts, stores and sales. The prices themselves are taken as given.
	Market Rule = "market"

	// Until holds when nothing arrives at the limit or later, and nothing outlasts it. A row is unfinished only there,
	// and unfinished jobs have their warning. An unfinished attempt or transfer is held to the other rules as one that
	// is cut short.
	Until Rule = "until"

	// Figures holds when the runs table follows from the detail, and the groups table from the jobs table. Means leave
	// out the warm-up and what is unfinished. Some columns are only bounded:
	//   - lower_bound, slr, speedup and planned_makespan are held to their ranges; see checkPossible.
	//   - A task that is late, or a job that is over budget, within rounding or the bounds of its cost may count or not.
	//   - In files_lost, a file that may be lost after the last finish may count or not, unless a task failed for it alone.
	//   - shutdowns is at least what the power rows show. It is exact if no host fails, and each that can rest has power
	//     and transitions that take time.
	//   - slatah is a range where [CPU] has only bounds, or a host has no power. Such a host was on at least while it had
	//     VMs, and at most for the whole run.
	Figures Rule = "figures"
)

// The rules of a folder.
const (
	// Sweep holds when no run_id is doubled or out of range, and each row has the broker, seed, repeat and swept values
	// of its number. Only runs with an ok row have detail.
	Sweep Rule = "sweep"

	// Incomplete is broken when a run is missing.
	Incomplete Rule = "incomplete"
)
