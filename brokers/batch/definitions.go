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
// # Cost
//
// At a steady load, each broker's time grows in proportion to the jobs. A preemption costs about as much as another
// task. Long queues cost more, and so do these cases:
//
//   - Scarce memory makes each host a pool. An index finds the host for a job of one host among many alike. A
//     reservation still looks at every pool. So does a job that needs several hosts, names one, stages files out, or
//     would outlast its walltime on some. The index leaves out VMs, and hosts whose P-state a broker can set.
//   - Under conservative, jobs that end early cause moves that grow as the ends times the length of the queue.
//     Overruns cause moves that can grow faster than n². BenchmarkMoves counts them.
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
