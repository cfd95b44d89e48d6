# Two VMs share one core, and a ends at 20, having had half of it. b ends at 40, with 10 + 20 core-seconds,
# and its file costs 2 as it leaves p.
# expect cost = 42
# expect budgets_exceeded = 0
# with --set workload.tasks.a.budget=9.9 --set workload.tasks.b.budget=31.9
# expect budgets_exceeded = 2
platform:
  bandwidth: 1GBps
  hosts: [{name: p, speed: 1, price: 3600, transfer_price: 1}, {name: q, speed: 1}]
workload:
  vms: [{name: u, host: p}, {name: v, host: p}]
  tasks:
    - {id: a, work: 10, host: u, budget: 10}
    - {id: b, work: 30, host: v, budget: 32, stage_out: [{file: f, bytes: 2GB, home: q}]}
