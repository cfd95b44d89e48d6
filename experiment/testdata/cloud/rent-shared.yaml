# a has 2 x 10 core-seconds of the first period, and b 60. b has the second to itself.
# So a pays 25, and b 75 + 100.
# expect rental_cost = 200
# expect budgets_exceeded = 0
# with --set workload.tasks.a.budget=24.9
# expect budgets_exceeded = 1
# with --set workload.tasks.b.budget=174.9
# expect budgets_exceeded = 1
# As one period of 200, a has 20 of 100 core-seconds, and pays 40.
# with --set platform.hosts.vm.rental.billing=200 --set workload.tasks.a.budget=39.9 --set workload.tasks.b.budget=160
# expect budgets_exceeded = 1
# with --set platform.hosts.vm.rental.billing=200 --set workload.tasks.a.budget=40 --set workload.tasks.b.budget=160
# expect budgets_exceeded = 0
platform: {hosts: [{name: vm, cores: 2, speed: 1, rental: {price: 3600, billing: 100}}]}
workload: {tasks: [{id: a, work: 10, cores: 2, budget: 25}, {id: b, work: 80, submit: 40, budget: 175}]}
