# A failure ends the lease even though its output is under way.
# expect vms[vm].finish = 20
# expect vms[vm].status = failed
# expect rental_cost = 20
platform:
  bandwidth: 1
  hosts: [{name: own, speed: 1}, {name: vm, speed: 1, rental: {price: 3600, billing: 0}}]
workload: {tasks: [{id: a, work: 10, host: vm, stage_out: [{file: f, bytes: 25, home: own}]}]}
failures: [{host: vm, at: 20, repair: 5}]
