// Package batsim reads the JSON workloads of Batsim 1 to 5, as far as their jobs wait and
// compute, but do not communicate.
//
// The implied hosts are node1, node2 and so on, with one core each at the reference speed. A delay takes its time in
// the P-state that its host is set to. As in Batsim, a delay that ends just at a positive walltime is killed.
//
// # Profiles
//
//   - delay and DelayProfile give the run time in seconds.
//   - In parallel_homogeneous, msg_par_hg and ParallelTaskHomogeneousProfile, each host does cpu flop, at the speed
//     of one core.
//   - In parallel_homogeneous_total and msg_par_hg_tot, or with the generation_strategy
//     DefinedAmountsSpreadUniformly, the hosts share cpu equally.
//   - In parallel, msg_par and ParallelTaskProfile, each host does the largest entry of cpu. That gives Batsim's time
//     on hosts of one speed. A job is skipped unless the list has res entries.
//   - composed and SequentialCompositionProfile are the sum of seq, times repeat. As in Batsim, the first step whose
//     ret is not 0 ends the sequence.
//
// A job is skipped and counted if its profile has a com above 0, is of another type, or has neither delay nor work. A
// homogeneous profile on one host sends nothing, and is kept.
//
// # Jobs
//
// A job with a res of 0 is skipped, and one with a res above nb_res is kept. Both are noted, as are a ret other than
// 0 and further keys. Submit times are sorted, and ties stay as listed. A repeated id, an unknown profile, a negative
// subtime, comments, and a file without a usable job are refused.
//
// # A given platform
//
// If hosts differ in their cores, each counts as one core at the price of all, with a note. The zones of a SimGrid
// file become one site if any job has several hosts. On other platforms a job stays within a site. Hosts are not
// changed for an entry of a mix.
package batsim
