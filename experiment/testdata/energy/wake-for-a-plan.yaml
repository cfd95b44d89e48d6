# h idles until 5, falls asleep until 7, and wakes from 96 for b.
# 50 × (5 + 2 + 4) + 5 × 89 + 100 × 10
# with --broker heft
# expect tasks[b].start = 100
# expect energy = 1995
# Without a plan it wakes only when b is ready, however early that was placed: 4 s more of sleep.
# with --broker olb
# expect tasks[b].start = 104
# expect energy = 2015
# with --broker round-robin
# expect tasks[b].start = 104
# expect energy = 2015
# At once: 50 × (2 + 4) + 5 × 94 + 100 × 10
# with --broker heft --set platform.hosts.h.sleep.after=0
# expect tasks[b].start = 100
# expect energy = 1770
# Asleep from the beginning: 5 × 96 + 50 × 4 + 100 × 10
# with --broker heft --set platform.hosts.h.sleep.initially=true
# expect tasks[b].start = 100
# expect energy = 1680
# From 5 it could not be back by 10, so it stays on: 50 × 10 + 100 × 10
# with --broker heft --set workload.tasks.a.work=10
# expect tasks[b].start = 10
# expect shutdowns = 0
# expect energy = 1500
platform:
  hosts:
    - {name: other, speed: 1}
    - {name: h, speed: 1, power: {idle: 50, busy: 100}, sleep: {watts: 5, after: 5, enter_time: 2, leave_time: 4}}
workload: {tasks: [{id: a, work: 100, host: other}, {id: b, work: 10, host: h, after: [a]}]}
