# The host is idle from 10, within its paid hour, when it fails. Nothing rents it again.
# expect vms[vm].finish = 100
# expect vms[vm].status = failed
# expect rental_cost = 2
platform: {hosts: [{name: own, speed: 1}, {name: vm, speed: 1, rental: {price: 2}}]}
workload: {tasks: [{id: a, work: 10, host: vm}, {id: b, work: 500, host: own}]}
failures: [{host: vm, at: 100, repair: 50}]
