// Package swf reads logs in the Standard Workload Format of the Parallel Workloads Archive.
//
// One pass checks the lines and notes where the jobs are. A job is made from its line only
// when a run reaches it.
//
// A job is named by its number, and takes its allocated processors, or else the requested ones.
//
//   - A line is skipped, and counted by reason, if it has no submit time, no positive run time, no processors, a
//     malformed figure, or fewer than 18 fields.
//   - Submit times that are out of order are sorted. Ties stay as listed.
//   - A job number that was used before gets .2, .3 and so on.
//   - Partial runs (status 2 to 4) are skipped if a line for the whole job comes before them. Otherwise they are one
//     job with their summed time, and no break.
//   - CPU times, groups, executables and fields past 18 are not read.
//   - A requested time is the walltime only if it is positive.
//   - The filters take numbers, ranges or names, and -1 is unknown. The filter status takes the log's numbers too.
//
// # The header
//
//   - With "AllowOveruse: True", brokers see the request as an estimate, and no job is killed. That does not hold
//     with walltime=exact.
//   - "Preemption: TS" is noted, since run times are taken as those of jobs that run alone. So is a MaxPartitions
//     above 1.
//   - The implied platform has MaxNodes hosts if MaxProcs divides evenly among them, and otherwise a host for each
//     processor. They are called node1, node2 and so on, and are one site at the reference speed.
//
// # Memory
//
// A log gives memory for each processor, in units of 1,024 bytes, but a task holds one amount on each of its hosts.
// If every host has enough for the log's largest figure on all its cores, memory decides nothing, and jobs take any
// free cores. Otherwise a job takes the same number of processors on each of its hosts, and a note says so.
//
// Of the numbers that divide the job, it takes the one with which the empty platform could run most such jobs at
// once, and on a tie the largest. If none fits, it takes any cores, and holds a full host's memory on each host. If
// that does not fit either, its processors are rounded up until they divide.
//
// # The Grid Workloads Archive
//
// That archive's GWF has 29 fields, and shares the first 16 with SWF. It is read as SWF, with a note that its sites,
// bags and workflows are left out.
package swf
