package verify_test

import (
	"testing"

	"github.com/gridloom/gridloom/internal/verify"
)

func TestForgedRejectionsForRoutes(t *testing.T) {
	catchAll(t, simulated(t, `
platform:
  hosts: [{name: far, speed: 1}, {name: near, speed: 1}]
  stores: [{name: s, bandwidth_to: {near: 2}}]
workload:
  tasks:
    - {id: a, work: 1}
    - {id: reader, work: 1, after: {a: 2}}
    - {id: cut, work: 1, after: {a: 2}, host: far}
    - {id: free, work: 1, host: far}
    - {id: homeless, work: 1, host: far, stage_out: [{file: out, bytes: 2, home: s}]}
`), []forgery{
		{verify.Status, `"reader" of job "a" is rejected, but host "near" could lead it`, func(tr *trace) { tr.unstart("reader", "rejected", "no-fit") }},
		{verify.Status, `"free" is rejected, but host "far" could lead it`, func(tr *trace) { tr.unstart("free", "rejected", "no-fit") }},
		{verify.Status, `"cut" of job "a" has the cause "broker", but fits no hosts`, func(tr *trace) { tr.task("cut").Cause = new("broker") }},
		{verify.Status, `"homeless" has the cause "broker", but fits no hosts`, func(tr *trace) { tr.task("homeless").Cause = new("broker") }},
	})
}
