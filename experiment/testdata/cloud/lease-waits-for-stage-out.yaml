# The file leaves from 10 to 35.
# expect vms[vm].finish = 35
# expect rental_cost = 35
# Looks are at multiples of 10, and the first that finds the file gone is at 40.
# with --broker autoscale:period=10,queue=0
# expect vms[vm].finish = 40
# expect rental_cost = 40
platform:
  bandwidth: 1
  hosts: [{name: own, speed: 1}, {name: vm, speed: 1, rental: {price: 3600, billing: 0}}]
workload:
  tasks:
    - {id: a, work: 10, host: vm, stage_out: [{file: f, bytes: 25, home: own}]}
    - {id: b, work: 100, host: own}
