# Queued, the wide task lacks nothing but room on the other host, and keeps h on: 50 × 100 + 100 × 10
# with --broker round-robin
# expect tasks[wide].start = 100
# expect energy = 6000
# In a plan its turn comes at 100, and h sleeps from 5 to 96: 50 × (5 + 4) + 5 × 91 + 100 × 10
# with --broker heft
# expect tasks[wide].start = 100
# expect energy = 1905
platform:
  hosts:
    - {name: other, speed: 1}
    - {name: h, speed: 1, power: {idle: 50, busy: 100}, sleep: {watts: 5, after: 5, leave_time: 4}}
workload: {tasks: [{id: a, work: 100, host: other}, {id: wide, work: 10, nodes: 2, submit: 1}]}
