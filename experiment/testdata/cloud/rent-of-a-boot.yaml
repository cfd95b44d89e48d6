# The boot fills two periods, which go with the third. That is a's, which pays 30; b pays 10 for the fourth.
# expect rental_cost = 40
# expect budgets_exceeded = 0
# with --set workload.tasks.a.budget=29.9 --set workload.tasks.b.budget=9.9
# expect budgets_exceeded = 2
# By the second the lease is one period of 35, shared 10 to 5.
# with --set platform.hosts.vm.rental.billing=0 --set workload.tasks.a.budget=23.34 --set workload.tasks.b.budget=11.67
# expect rental_cost = 35
# expect budgets_exceeded = 0
# with --set platform.hosts.vm.rental.billing=0 --set workload.tasks.a.budget=23.33 --set workload.tasks.b.budget=11.66
# expect budgets_exceeded = 2
broker: round-robin
platform: {hosts: [{name: vm, speed: 1, rental: {price: 3600, billing: 10, boot: 20}}]}
workload: {tasks: [{id: a, work: 10, budget: 30}, {id: b, work: 5, budget: 10}]}
