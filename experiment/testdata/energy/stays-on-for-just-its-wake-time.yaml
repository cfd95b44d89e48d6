# Task c starts 2 s after a ends, which is just the time to wake, so p stays on: 3 s at 10 W, and 10 W more for c's second.
# In floating point, its start less 2 s is a little after a's end.
# expect makespan = 3.000000001
# expect energy = 40.00000002
broker: heft
platform:
  hosts: [{name: p, power: {idle: 10, busy: 20}, sleep: {leave_time: 2, after: 0}}, {name: q, power: {idle: 0, busy: 0}}]
workload:
  tasks:
    - {id: a, work: 1, host: p}
    - {id: b, work: 2Gf, host: q, after: [a]}
    - {id: c, work: 1Gf, host: p, after: [b]}
