# The only VM has its notice from the start, and is passed over. It is back at 6, long after the deadline, and the task takes 1 s.
# expect makespan = 7
broker: uniform-progress
platform:
  hosts: [{name: spot, rental: {price: 1, billing: 0, notice: 9, available: {0: 1, 4: 0, 6: 1}}}]
workload: {tasks: [{id: t, work: 1Gf, deadline: 2}]}
