# The store is not linked to h, which carries the VM. Task a is planned on the VM, whose life ends first,
# so no plan says when its output would be home.
# expect tasks[a].host = rented
# expect planned_makespan = null
broker: cpop
platform:
  hosts: [{name: h}, {name: spare}, {name: rented, rental: {price: 0, boot: 30}}]
  stores: [{name: s, bandwidth_to: {rented: 2, spare: 2}}, {name: other}]
workload:
  vms: [{name: v, host: h, lifetime: 2}]
  tasks:
    - {id: first, times: {v: 1}}
    - {id: a, work: 4Gf, after: {first: 1}, stage_out: [{file: out, bytes: 0, home: s}]}
