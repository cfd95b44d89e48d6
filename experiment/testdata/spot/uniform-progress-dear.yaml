# The spot VM costs more than on demand until 1,000 s. The look at 1,200 s finds it cheaper, and the task's hour costs 1.
broker: {use: uniform-progress, greedy: true}
platform:
  hosts:
    - {name: spot, speed: 1, rental: {price: {0: 5, 1000: 1}, billing: 0, available: {0: 1, 30h: 0}}}
    - {name: demand, speed: 1, rental: {price: 3, billing: 0}}
workload: {tasks: [{id: t, work: 3600, deadline: 20h}]}
# expect makespan = 4800
# expect cost = 1
