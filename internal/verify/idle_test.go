package verify_test

import (
	"testing"

	"github.com/gridloom/gridloom/internal/verify"
)

func TestForgedIdleEnds(t *testing.T) {
	// The VM v is idle from 10, and its output has left at 15. The run lasts until 115.
	const text = `
broker: fcfs
platform: {bandwidth: 1, hosts: [{name: h, count: 3, memory: 1}]}
workload:
  vms: [{name: v, memory: 1, idle_timeout: 2}, {name: w, memory: 1}, {name: unused, memory: 1, idle_timeout: 0}]
  tasks:
    - {id: a, work: 10Gf, host: v}
    - {id: b, work: 1Gf, host: w, after: {a: 5}}
    - {id: c, work: 15Gf, host: w, submit: 100}`
	catchAll(t, simulated(t, text), []forgery{
		{verify.Stays, "is idle only from 10", func(tr *trace) { *tr.vmRow("v", 0).Finish = 11 }},
		{verify.Stays, "done for being idle, but", func(tr *trace) { *tr.vmRow("v", 0).Finish = 13 }},
		{verify.Stays, "goes on although", func(tr *trace) { *tr.vmRow("v", 0).Finish = 50 }},
		{verify.Stays, "has had no task", func(tr *trace) { *tr.vmRow("unused", 0).Finish = 50 }},
	})
}
