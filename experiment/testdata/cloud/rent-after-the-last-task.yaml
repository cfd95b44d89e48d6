# The two periods in which only the file leaves go with the last that was used.
# expect rental_cost = 30
# expect budgets_exceeded = 0
# with --set workload.tasks.a.budget=29.9
# expect budgets_exceeded = 1
platform:
  bandwidth: 1
  hosts: [{name: own, speed: 1}, {name: vm, speed: 1, rental: {price: 3600, billing: 10}}]
workload: {tasks: [{id: a, work: 5, host: vm, budget: 30, stage_out: [{file: f, bytes: 20, home: own}]}]}
