# Of two VMs of one type, only the second reaches the store that has the output of a.
# The datum takes 1 s each way, so b ends at 1 + 2 + 1.
# expect tasks[b].host = vm2
# expect tasks[b].finish = 4
broker: ic-pcp
platform:
  hosts:
    - {name: own, speed: 1}
    - {name: vm, count: 2, speed: 1, tags: [cloud], rental: {price: 1}}
  stores: [{name: s, bandwidth_to: {own: 2, vm2: 2}}, {name: other, bandwidth_to: {vm1: 2}}]
workload:
  tasks: [{id: a, work: 1, host: own}, {id: b, work: 1, needs: [cloud], after: {a: 2}}]
