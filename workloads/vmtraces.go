package workloads

import "github.com/gridloom/gridloom/workloads/internal/vmtrace"

func (r *reading) openDC() error {
	return r.vmTrace(vmtrace.ReadOpenDC(r.file, r.options.speed(), &r.notes))
}
func (r *reading) azure() error {
	return r.vmTrace(vmtrace.ReadAzure(r.file, r.options.speed(), &r.notes))
}
func (r *reading) bitbrains() error { return r.vmTrace(vmtrace.ReadBitbrains(r.file, &r.notes)) }

func (r *reading) vmTrace(trace vmtrace.Trace, err error) error {
	r.Workload, r.Skipped = trace.Jobs, trace.Skipped
	if err == nil && trace.Jobs == nil {
		r.Workload = ofVMs(trace.VMs)
	}
	return err
}
