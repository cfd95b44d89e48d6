# a ends at 10, but b is ready only at 100. Placed then, it has its 20 bytes at 120.
# with --broker olb
# expect vms[vm].finish = 120
# expect rental_cost = 120
# The period from 100 is begun, and the lease ends with it.
# with --broker olb --set platform.hosts.vm.rental.billing=50
# expect vms[vm].finish = 150
# expect rental_cost = 150
# A plan places b at once, so the bytes leave from 10 to 30.
# with --broker heft
# expect rental_cost = 30
platform:
  bandwidth: 1
  hosts: [{name: own, speed: 1}, {name: vm, speed: 1, rental: {price: 3600, billing: 0}}]
workload:
  tasks:
    - {id: a, work: 10, host: vm}
    - {id: slow, work: 100, host: own}
    - {id: b, work: 100, host: own, after: {a: 20, slow: 0}}
