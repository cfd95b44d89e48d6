# The plan expects b at 100, but from 50 a runs at half speed, and ends at 150. h is up at 100, gives up at 105,
# and wakes again from 150. 50 × 2 × (5 + 4) + 5 × (91 + 45) + 100 × 10
# expect tasks[b].planned_start = 100
# expect tasks[b].start = 154
# expect shutdowns = 2
# expect energy = 2580
broker: heft
platform:
  hosts:
    - {name: other, speed: 1, background_load: {0: 0, 50: 0.5}}
    - {name: h, speed: 1, power: {idle: 50, busy: 100}, sleep: {watts: 5, after: 5, leave_time: 4}}
workload: {tasks: [{id: a, work: 100, host: other}, {id: b, work: 10, host: h, after: [a]}]}
