# The root and its message take no time, though a time-shared host ends a task only after idle hosts have had their turn to rest.
# The task of h2 is planned to start at 0, so h2 stays on.
# expect makespan = 0
# expect planned_makespan = 0
broker: heft
network: ideal
platform:
  bandwidth: inf
  power: {idle: 10, busy: 20}
  hosts: [{name: h1, sharing: time}, {name: h2, off: {leave_time: 2, after: 0}}]
workload: {use: broadcast, bytes: 1, jobs: 1}
