# The entry runs on both hosts. The slow copy ends at 100 and feeds its own leaf, so the VM need not wait for it.
# expect tasks[far].start = 100
# expect vms[vm].finish = 20
# expect rental_cost = 20
broker: ldbs
network: ideal
platform:
  bandwidth: 1
  hosts: [{name: own, speed: 1}, {name: vm, speed: 10, rental: {price: 3600, billing: 0}}]
workload:
  tasks:
    - {id: entry, work: 100}
    - {id: near, work: 100, host: vm, after: {entry: 1000}}
    - {id: far, work: 100, host: own, after: {entry: 1000}}
