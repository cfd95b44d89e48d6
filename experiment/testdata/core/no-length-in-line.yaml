# Max-Min books long at 1–2, and then wide and quick, which take no time, at 2 on h2. If quick went
# first it would run at 0, h2 would seem ahead of its plan, and late be planned for 1–2.
# expect tasks[late].start = 2
# expect planned_makespan = 3
broker: max-min:adapt=none
network: ideal
platform:
  hosts: [{name: h, count: 2}]
workload:
  tasks:
    - {id: quick, times: {h1: 1, h2: 0}}
    - {id: long, work: 1Gf, submit: 1}
    - {id: child, times: {h2: 0}, after: [long]}
    - {id: late, work: 1Gf, submit: 1}
    - {id: wide, work: 0, cores: 2, spread: true}
