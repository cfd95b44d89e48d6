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
// [brokers.Env.Planner]. `simrun list brokers` has the parameters. The comment at the top of each
// algorithm's file has its rule, ties, source and cost.
package batch

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
)

// Brokers returns the definitions of this family, which every simrun has built in.
func Brokers() []brokers.Definition {
	return []brokers.Definition{
		brokers.Define("fcfs", "Starts queued jobs in the order they came.", newFCFS),
		brokers.Define("sjf", "Starts the shortest queued job first.", newSJF),
		brokers.Define("ljf", "Starts the longest queued job first.", newLJF),
		brokers.Define("easy", "Like fcfs, but backfills where that does not delay the first job.", newEASY),
		brokers.Define("conservative", "Like fcfs, but backfills where that delays no job.", newConservative),
		brokers.Define("fair-share", "Like easy, with the user who has used least first.", newFairShare),
		brokers.Define("slurm", "Schedules as Slurm does, by the settings of the platform's slurm.conf.", newSlurm),
		brokers.Define("priority", "Starts queued jobs by their priority or by a score, and may backfill or preempt.", newPriority),
		brokers.Define("srpt", "Runs the tasks with the shortest remaining time, and preempts others.", newSRPT),
		brokers.Define("las", "Runs the tasks that have run least so far, and preempts others.", newLAS),
		brokers.Define("edf", "Runs the tasks with the earliest deadlines, and preempts others.", newEDF),
		brokers.Define("tiresias", "Runs the tasks that have had least GPU time so far, in a few queues, and preempts others.", newTiresias),
		brokers.Define("pack", "Starts each task on the host that its cores and GPUs fit best, by one of five scores.", newPack).Refusing(entities.MultiHost),
		brokers.Define("fgd", "Starts each task where it leaves least of the GPUs in fragments.", newFGD).Refusing(entities.MultiHost),
		brokers.Define("drf", "Starts a task of the user whose greatest share of any resource is least.", newDRF),
		brokers.Define("work-stealing", "Deals tasks to the hosts in turn; an idle host takes from the back of the longest queue.", newWorkStealing),
		brokers.Define("delay-scheduling", "Starts a task on a host near its data, and waits a little for one.", newDelayScheduling),
		brokers.Define("pso-hc", "Plans the queue: a swarm orders the jobs, and hill climbing picks their hosts.", newPSOHC),
	}
}
