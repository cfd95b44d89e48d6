# t comes at 20, but cannot start before the reservation ends at 100. h is not woken until 96.
# 50 × (5 + 4) + 5 × 91 + 100 × 50
# with --broker round-robin
# expect tasks[t].start = 100
# expect shutdowns = 1
# expect energy = 5905
# with --broker heft
# expect tasks[t].start = 100
# expect energy = 5905
platform:
  hosts:
    - {name: other, speed: 1}
    - {name: h, speed: 1, power: {idle: 50, busy: 100}, sleep: {watts: 5, after: 5, leave_time: 4}}
workload: {tasks: [{id: first, work: 1, host: other}, {id: t, work: 50, submit: 20, host: h}]}
reservations: [{id: r, hosts: [h], start: 30, duration: 70}]
