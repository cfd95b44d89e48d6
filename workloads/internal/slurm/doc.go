// Package slurm reads what a centre has of its cluster: the output of sacct, and slurm.conf.
//
// # The log
//
// Columns may be in any order, but must give the first four figures below. For each figure, the first column that has
// a value counts.
//
//	name           JobID, JobIDRaw
//	arrival        the later of Submit and Eligible; the first job arrives at 0
//	run time       ElapsedRaw, Elapsed, or Start and End
//	CPUs           AllocTRES, NCPUS, AllocCPUS, ReqTRES, ReqCPUS
//	nodes          AllocTRES, NNodes, AllocNodes, NodeList, ReqTRES, ReqNodes
//	memory         AllocTRES, ReqTRES, ReqMem
//	GPUs           AllocTRES, ReqTRES
//	walltime       TimelimitRaw, Timelimit
//	recorded wait  Start, less the arrival
//	owner, queue   User or UID, Account, QOS, Partition
//
// A time is in seconds since 1970, or has its year first. A date such as 02/01/2025 could be read in two ways, and is
// an error. A row that cannot be used is skipped, and counted with its reason.
//
//   - A job that ran past its limit is not killed.
//   - A job that still runs, and has no elapsed time, lasts up to the last time in the log.
//   - The runs of a requeued job are called 12, 12#2 and so on. A run that is listed twice, as in logs that were
//     joined, counts once.
//   - If its CPUs do not divide among its nodes, or it has no number of nodes, a job takes its CPUs from any nodes.
//     It then holds the memory of an average node on each. A job with GPUs keeps its nodes instead, and its amounts
//     are rounded up.
//   - If ReqTRES names no type of GPU, any type will do. The job then does not count in the utilization of a type.
//   - A partition that slurm.conf lacks stands for the default partition.
//
// # The configuration
//
// Host lists, DEFAULT lines, NodeSet and Include are read. A node's cores are its CPUs, or else boards × sockets ×
// cores × threads. Its memory is RealMemory less MemSpecLimit, or unlimited if not given. Under CR_CPU, CR_Core or
// CR_Socket, a log's jobs take no memory. Gres=gpu:a100:4 gives four gpu and four gpu_a100. A listed task chooses a
// partition by needing the tag partition:NAME.
package slurm
