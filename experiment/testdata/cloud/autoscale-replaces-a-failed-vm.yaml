# The one VM that it must keep fails at 25. The look at 30 rents the other, to the end: 25 + 70 s.
# expect vms[vm1].status = failed
# expect vms[vm2].start = 30
# expect rental_cost = 95
broker: "autoscale:period=10,min=1"
platform: {hosts: [{name: own, speed: 1}, {name: vm, count: 2, speed: 1, rental: {price: 3600, billing: 0}}]}
workload: {tasks: [{id: t, work: 100, host: own}]}
failures: [{host: vm1, at: 25}]
