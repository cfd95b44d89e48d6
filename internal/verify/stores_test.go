package verify_test

import (
	"slices"
	"testing"

	"github.com/gridloom/gridloom/internal/verify"
	"github.com/gridloom/gridloom/traces"
)

func (tr *trace) trip(name, dst string) *traces.Transfer {
	return &tr.Transfers[slices.IndexFunc(tr.Transfers, func(row traces.Transfer) bool { return row.Transfer == name && row.Dst == dst })]
}

// a->b is written from 1 to 5 and read until 9. There is no room for c->d, ready at 2,
// until then; it is written until 12 and read until 15. The run ends at 16.
func TestForgedStores(t *testing.T) {
	catchAll(t, simulated(t, `
network: ideal
platform:
  bandwidth: 1
  hosts: [{name: h, count: 2, speed: 1}]
  stores: [{name: s, capacity: 5, power: {idle: 1, busy: 3}, carbon_intensity: 3.6e6}, {name: tiny, capacity: 1}]
workload:
  tasks:
    - {id: a, work: 1, host: h1}
    - {id: b, work: 1, host: h2, after: {a: 4}}
    - {id: c, work: 2, host: h2}
    - {id: d, work: 1, host: h2, after: {c: 3}}
`), []forgery{
		{verify.Storage, "neither a write nor a read", func(tr *trace) { tr.trip("a->b", "h2").Src = "h1" }},
		{verify.Storage, `writes again what no reader has lost`, func(tr *trace) {
			again := *tr.trip("a->b", "s")
			again.Dst = "tiny"
			tr.Transfers = append(tr.Transfers, again)
		}},
		{verify.Storage, "is not first done there by then", func(tr *trace) { tr.trip("a->b", "s").Src = "h2" }},
		{verify.Storage, "starts at 0.5, but", func(tr *trace) { tr.trip("a->b", "s").Start = 0.5 }},
		{verify.Storage, "has room for 5 bytes, but holds at least 7 at 8", func(tr *trace) { tr.trip("c->d", "s").Start = 8 }},
		{verify.Storage, `store "s" does not have the datum`, func(tr *trace) { tr.trip("a->b", "h2").Start = 4 }},
		{verify.Storage, `store "tiny" does not have the datum`, func(tr *trace) { tr.trip("a->b", "h2").Src = "tiny" }},
		{verify.DataArrival, `"c->d" never reaches`, func(tr *trace) { tr.dropTransfer("c->d") }},
		{verify.Stores, `"tiny" has no row`, func(tr *trace) { tr.Stores = tr.Stores[:1] }},
		{verify.Stores, `store "h1" has a row, but is not in the platform`, func(tr *trace) { tr.Stores[1].Store = "h1" }},
		{verify.Stores, "peak_bytes 3, but its transfers make it from 4", func(tr *trace) { tr.Stores[0].PeakBytes = 3 }},
		{verify.Stores, "peak_bytes 6", func(tr *trace) { tr.Stores[0].PeakBytes = 6 }},
		{verify.Stores, "capacity null", func(tr *trace) { tr.Stores[0].Capacity = nil }},
		{verify.Stores, "bytes_written 8", func(tr *trace) { tr.Stores[0].BytesWritten++ }},
		{verify.Stores, "bytes_read 8", func(tr *trace) { tr.Stores[0].BytesRead++ }},
		{verify.Stores, "busy_time 15", func(tr *trace) { tr.Stores[0].BusyTime++ }},
		{verify.Stores, "utilization 1, but the platform and its transfers make it 0.875", func(tr *trace) { tr.Stores[0].Utilization = new(1.0) }},
		{verify.Figures, "store_utilization is 0.875, but the detail tables make it 0.4375", func(tr *trace) { tr.StoreUtilization = new(0.875) }},
		{verify.Figures, "energy_transfers is 1, but the detail tables make it", func(tr *trace) { tr.EnergyTransfers = new(1.0) }},
		{verify.Modes, `store "s" is "failed"`, func(tr *trace) { tr.span("s", 1).State = "failed" }},
		{verify.Energy, `at 1 should be "busy" at 3 W`, func(tr *trace) { tr.shift("s", 1, 2) }},
		{verify.Energy, `"s" has energy_data 0, but the power table makes it 42`, func(tr *trace) { tr.Stores[0].EnergyData = new(0.0) }},
		{verify.Tariffs, `"s" has carbon 0, but the power table makes it 44`, func(tr *trace) { tr.Stores[0].Carbon = new(0.0) }},
	})
}

// b has its input on h2 at 2, and loses that place at 3.
func TestADatumIsWrittenAgainOnlyForAReaderThatLostIt(t *testing.T) {
	catchAll(t, simulated(t, `
platform: {latency: 0.25, hosts: [{name: h, count: 2, speed: 1}], stores: [{name: s}]}
workload: {tasks: [{id: a, work: 1}, {id: b, work: 10, after: {a: 6}}]}
failures: [{host: h2, at: 3, repair: 1}]
`), []forgery{
		{verify.Storage, "at 1.75 writes again", func(tr *trace) { tr.Transfers[2].Start = 1.75 }},
		{verify.Storage, "at 3 writes again", func(tr *trace) { tr.setup.Disruptions.Failures = nil }},
		{verify.Storage, "starts at 3.25, when store", func(tr *trace) { tr.trip("a->b", "h1").Start = 3.25 }},
	})
}

// The input comes from 1 to 3, a runs until 4, and its output leaves until 7. On h the job
// costs 1 for the time and 5 for the bytes.
func TestForgedStagingAndCost(t *testing.T) {
	catchAll(t, simulated(t, `
platform: {bandwidth: 1, hosts: [{name: h, speed: 1, price: 3600, transfer_price: 1e9}, {name: home}, {name: other}]}
workload:
  tasks:
    - {id: a, work: 1, host: h, submit: 1, budget: 5.5, stage_in: [{file: in, bytes: 2, home: home}], stage_out: [{file: out, bytes: 3, home: home}]}
    - {id: local, work: 1, host: home, budget: 1, stage_in: [{file: own, bytes: 2, home: home}], stage_out: [{file: own, bytes: 3, home: home}]}
`), []forgery{
		{verify.Staging, "moves 1 bytes, but the job stages no such file in", func(tr *trace) { tr.transfer("in").Bytes = 1 }},
		{verify.Staging, `from "other" to "h" moves 2 bytes`, func(tr *trace) { tr.transfer("in").Src = "other" }},
		{verify.Staging, "not the only one", func(tr *trace) { tr.Transfers = append(tr.Transfers, *tr.transfer("in")) }},
		{verify.Staging, "before its job arrives", func(tr *trace) { tr.transfer("in").Start = 0 }},
		{verify.Staging, `"in" never reaches`, func(tr *trace) { tr.dropTransfer("in") }},
		{verify.Staging, `reaches host "h" at 3`, func(tr *trace) { tr.retime("a", 2, 4) }},
		{verify.Staging, "starts at 3, which is not when and where", func(tr *trace) { tr.transfer("out").Start = 3 }},
		{verify.Staging, `from "other" to "home" starts at 4`, func(tr *trace) { tr.transfer("out").Src = "other" }},
		{verify.Staging, `"out" never leaves`, func(tr *trace) { tr.transfer("out").Dst = "other" }},
		{verify.Staging, `"own" never leaves`, func(tr *trace) { tr.move("local", "other") }},
		{verify.Hosts, "has cost 1, but its tasks and transfers make it 6", func(tr *trace) { tr.Hosts[0].Cost = new(1.0) }},
		{verify.Figures, "budgets_exceeded is 0, but the detail tables make it 1", func(tr *trace) { tr.BudgetsExceeded = new(int64(0)) }},
		{verify.Figures, "budgets_exceeded is 2", func(tr *trace) { tr.BudgetsExceeded = new(int64(2)) }},
		{verify.Figures, "budgets_exceeded is null", func(tr *trace) { tr.BudgetsExceeded = nil }},
	})
}
