# At 1 the free slow host takes c, and nothing is preempted. At 2 d takes the place of b, which has most left, while a
# stays where it is. When c ends, at 3, b goes on there: 36 Gf at 1 Gf a second.
# expect tasks[a].finish = 5
# expect tasks[c].finish = 3
# expect tasks[d].finish = 4
# expect tasks[b].finish = 39
# expect preemptions = 1
broker: srpt
platform: {hosts: [{name: fast, count: 2, speed: 2Gf}, {name: slow, speed: 1Gf}]}
workload:
  tasks:
    - {id: a, work: 10Gf}
    - {id: b, work: 40Gf}
    - {id: c, work: 2Gf, submit: 1}
    - {id: d, work: 4Gf, submit: 2}
