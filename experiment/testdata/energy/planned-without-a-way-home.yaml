# The store is not linked to h, to which the VM is tied, so task a is never planned on the VM.
# It takes 4 s on the rented host, which boots from 0 to 30.
# expect tasks[a].host = rented
# expect planned_makespan = 34
# expect makespan = 34
broker: cpop
platform:
  hosts: [{name: h}, {name: spare}, {name: rented, rental: {price: 0, boot: 30}}]
  stores: [{name: s, bandwidth_to: {rented: 2, spare: 2}}, {name: other}]
workload:
  vms: [{name: v, host: h, lifetime: 2}]
  tasks:
    - {id: first, times: {v: 1}}
    - {id: a, work: 4Gf, after: {first: 1}, stage_out: [{file: out, bytes: 0, home: s}]}
