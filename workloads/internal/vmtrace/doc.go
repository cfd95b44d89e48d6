// Package vmtrace reads traces of clouds as VMs with their demand: OpenDC's workloads, Bitbrains, and Azure's table of VMs.
//
// The platform needs hosts with as many cores as the largest VM. A demand above a VM's capacity counts as all of it.
// A row that lacks a figure is counted with its reason, and a figure that cannot be read is an error. In OpenDC's and
// Bitbrains' traces, time 0 is when the first VM arrives.
//
// # OpenDC
//
// A task is a VM with cpu_count cores that together have cpu_capacity. It has mem_capacity in kB, any gpu_count, and
// its duration as its lifetime. Its fragments follow each other in file order, and the last holds to the end. A step
// between two is a ramp of half a millisecond, which keeps the work. A task without fragments is left out. In a
// workload of workflows, each task takes its duration at the reference speed, and keeps its deadline.
//
// # Bitbrains
//
// A file is a VM with the most cores, capacity and memory (in KiB) that it ever has. Its demand is "CPU usage [MHZ]",
// and it lives until 300 s after its last sample. Timestamps are seconds, whatever their header says, unless they are
// 10¹¹ or more. A sample that is over 100 usual steps from all others is taken as mistyped, and left out. A gap of
// that length is bridged, with a note.
//
// # Azure
//
// The columns must be in Azure's order. A row is a VM with cores of the reference speed, and memory in GB. It lives
// at least 300 s. ">24" cores are 30, and ">64" GB are 70.
package vmtrace
