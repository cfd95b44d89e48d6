# The output is in the store at 10 + 20, long before its reader is placed, and the host is free to go.
# with --broker olb
# expect rental_cost = 30
# with --broker heft
# expect rental_cost = 30
platform:
  bandwidth: 1
  hosts: [{name: own, speed: 1}, {name: vm, speed: 1, rental: {price: 3600, billing: 0}}]
  stores: [{name: disk}]
workload:
  tasks:
    - {id: a, work: 10, host: vm}
    - {id: b, work: 100, host: own, submit: 100, after: {a: 20}}
