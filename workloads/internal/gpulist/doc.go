// Package gpulist reads the lists of GPU clusters: the pods and nodes of Alibaba's trace of 2023, and the jobs
// and clusters of Tiresias and its descendants. Columns go by name.
//
// Rows may be in any order, and other columns are ignored. A missing column is an error. A row is left out, and
// counted with its reason, if it has too few or too many cells, is called total, or lacks a usable number. A job or
// pod whose name is taken gets .2, .3 and so on.
//
// # Tiresias
//
// Times are in seconds, and num_gpu may be 0. The options load and rebase keep a ddl as long after its job's arrival.
// A job that is split has a core on each of its hosts.
//
// A cluster has the columns num_switch, num_node_p_switch, num_gpu_p_node, num_cpu_p_node and mem_p_node. Its hosts
// are node1, node2 and so on, at one site. Memory is taken as GiB.
//
// # Alibaba
//
// A node has sn, cpu_milli, memory_mib and gpu, and its cores run at 1Gf. Its optional model becomes a tag.
//
// A pod has name, cpu_milli, memory_mib, and whole GPUs in num_gpu or thousandths of one in gpu_milli. Its host must
// have one of the models in the optional gpu_spec. It is submitted at creation_time, and runs for the time from
// scheduled_time to deletion_time. The columns qos and pod_phase are ignored.
//
// With millicores, hosts get a thousand times their cores, at the same price for all. Hosts are not changed for an
// entry of a mix, or for pods in VMs, so the user must give them such cores.
//
// With demand, the times need not be there, and each pod runs for 1 s. All pods come in random order, and then random
// ones come again, until the next would pass the demand. A list that is already past it is cut short. The seed and
// the repeat decide the draw, and simrun inspect shows the list before it. The options for part of a trace do not go
// with demand.
package gpulist
