# b is ready at 100, and its data is there at 150. h sleeps from 5 to 146 under every broker.
# 50 × (5 + 4) + 5 × 141 + 100 × 10
# with --broker olb
# expect tasks[b].start = 150
# expect energy = 2155
# with --broker round-robin
# expect tasks[b].start = 150
# expect energy = 2155
# with --broker heft
# expect tasks[b].start = 150
# expect energy = 2155
platform:
  bandwidth: 1
  hosts:
    - {name: other, speed: 1}
    - {name: h, speed: 1, power: {idle: 50, busy: 100}, sleep: {watts: 5, after: 5, leave_time: 4}}
workload: {tasks: [{id: a, work: 100, host: other}, {id: b, work: 10, host: h, after: {a: 50}}]}
