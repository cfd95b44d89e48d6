// Package batch has the brokers of a batch system.
//
//   - In the order of the queue: fcfs, sjf and ljf.
//   - With backfilling: easy, conservative and fair-share.
//   - As Slurm does: slurm, which goes by time limits alone, and has its own choice of hosts.
//   - In an order of your choice: priority.
//   - With preemption: srpt, las, edf and tiresias.
//   - Packing hosts with GPUs: pack and fgd.
//   - Fair in all resources: drf.
//   - With a queue for each host: work-stealing and delay-scheduling.
//   - By search: pso-hc.
//
// Ready tasks wait in a queue, and each is given its hosts only when it can start on them, so
// no host is ever asked for more than it has.
//
// They believe estimates: a job's walltime, if it has one. A job that outlasts its estimate
// is expected to end at any moment. Nobody knows when a host will be repaired, so a job that
// cannot do without one that is down holds up no other.
//
// Where a job could start on several sets of hosts at the same time, it takes those on
// which it has ended and its files are home first, then the faster, then the earlier site.
//
// A scenario asks for one by name, and a broker of your own gets one from [brokers.Env.Broker] or
// [brokers.Env.Planner]. `simrun list NAME` has its rule, source, limits and parameters.
// The comment in each algorithm's file has its ties and cost.
//
// # Special cases
//
//   - A time-shared host is never given more than its cores.
//   - A job starts on a host with an advance reservation only if it will be clear of that.
//   - An interrupted job returns to its place in the queue.
//   - Tags, names, rights, times, memory, resources, staging out and jobs that need part of a host split a pool of
//     equal hosts for good. Reservations are then on particular hosts, and the split delays none.
//   - A preempted task may go on at once on another host, which still counts as a preemption. It returns to its former
//     host if that is free and no slower.
//   - A task that has hosts but waits for its data, or for a boot, can lose them too. That is no preemption.
//
// # Beside the simulator of Tiresias
//
// These mean response times, in seconds on one pool of GPUs, are those of the simulator of Tiresias, except that it has
// 341.06 for the last. The second list is the first 2,000 jobs of Chronus' trace, less 12 without GPUs.
//
//	jobs                      GPUs  fcfs      strict=false  srpt    tiresias
//	60_job.csv                8     1,556.48  715.27        519.87  715.27
//	trace_job_Philly_SLO.csv  64    1,725.23  656.14        311.28  339.43
//
// # Speed
//
// Seconds to read and replay a log on the machine of docs/performance.md, from `go test ./brokers/batch -run - -bench
// Logs -benchtime 3x`, with the logs in the folder that GRIDLOOM_DATA names. Through `simrun run`, the two largest take
// under 200 MB.
//
//	log               jobs     platform                      easy  conservative
//	MetaCentrum 2009  99,944   its list: 14 sites, 210 hosts 0.7   0.8
//	MetaCentrum 2009  99,944   806 hosts of one core         0.7   0.6
//	MetaCentrum 2009  99,944   metacentrum                   0.8   1.2
//	KTH SP2           28,481   its header's                  0.4   0.5
//	LLNL Thunder      113,613  its header's                  1.2   2.2
//	wagap 2013        17,898   its machine list              0.1   0.2
//
// At a steady load, each broker's time grows in proportion to the jobs. A preemption costs about as much as another
// task. These cases cost more, in one run each:
//
//   - Long queues. With load=4, MetaCentrum on its own machines has a mean wait of 12 days, and takes 3.3 s under easy
//     and 5.6 s under conservative.
//   - Memory, which makes each host a pool. With memory=used that log takes 3.8 s under easy. An index helps jobs of
//     one host among many alike: 100,000 tasks that fill 10,000 hosts take 1.3 s. A reservation still looks at every
//     pool.
//   - Jobs that end early. KTH SP2 with load=1.4 takes 2.7 s under conservative, whose moves grow as the ends times the
//     length of the queue.
//   - Overruns. With a noise of 0.2, the first 22,000 jobs of MetaCentrum take 7.0 s under conservative and 0.4 s under
//     easy. The rule's own moves can grow faster than n²: 6,447 for a bag of 200 tasks on 32 hosts with a noise of 0.3,
//     and 1,732,241 for 2,000 (-bench Moves).
package batch

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
)

// Brokers returns the definitions of this family, which every simrun has built in.
func Brokers() []brokers.Definition {
	return []brokers.Definition{
		brokers.Define("fcfs", "Starts queued jobs in the order they came.", newFCFS).Detailing(fcfsDetails),
		brokers.Define("sjf", "Starts the shortest queued job first.", newSJF).Detailing(lengthDetails),
		brokers.Define("ljf", "Starts the longest queued job first.", newLJF).Detailing(lengthDetails),
		brokers.Define("easy", "Like fcfs, but backfills where that does not delay the first job.", newEASY).
			Detailing(easyDetails),
		brokers.Define("conservative", "Like fcfs, but backfills where that delays no job.", newConservative).
			Detailing(conservativeDetails),
		brokers.Define("fair-share", "Like easy, with the user who has used least first.", newFairShare).
			Detailing(fairShareDetails),
		brokers.Define("slurm", "Schedules as Slurm does, by the settings of the platform's slurm.conf.", newSlurm).
			Detailing(slurmDetails),
		brokers.Define("priority", "Starts queued jobs by priority or by a score, and may backfill or preempt.", newPriority).
			Detailing(priorityDetails),
		brokers.Define("srpt", "Runs the tasks with the shortest remaining time, and preempts others.", newSRPT).
			Detailing(srptDetails),
		brokers.Define("las", "Runs the tasks that have run least so far, and preempts others.", newLAS).Detailing(lasDetails),
		brokers.Define("edf", "Runs the tasks with the earliest deadlines, and preempts others.", newEDF).Detailing(edfDetails),
		brokers.Define("tiresias", "Runs the tasks that have had least GPU time, in a few queues, and preempts.", newTiresias).
			Detailing(tiresiasDetails),
		brokers.Define("pack", "Starts each task on the host that its cores and GPUs fit best.", newPack).
			Detailing(packDetails).Refusing(entities.MultiHost),
		brokers.Define("fgd", "Starts each task where it leaves least of the GPUs in fragments.", newFGD).
			Detailing(fgdDetails).Refusing(entities.MultiHost),
		brokers.Define("drf", "Starts a task of the user whose greatest share of any resource is least.", newDRF).
			Detailing(drfDetails),
		brokers.Define("work-stealing", "Deals tasks to the hosts in turn; an idle host steals from the longest queue.", newWorkStealing).
			Detailing(workStealingDetails),
		brokers.Define("delay-scheduling", "Starts a task on a host near its data, and waits a little for one.", newDelayScheduling).
			Detailing(delaySchedulingDetails),
		brokers.Define("pso-hc", "Plans the queue: a swarm orders the jobs, and hill climbing picks their hosts.", newPSOHC).
			Detailing(psoHCDetails),
	}
}
