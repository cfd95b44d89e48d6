# Two cores, and a and b are booked in the clean second hour. The long task keeps its deadline only if it starts before one of them.
# expect deadlines_missed = 0
platform:
  carbon_intensity: {0: 400, 1h: 100, 2h: 400}
  hosts: [{name: h, cores: 2, power: {idle: 0, busy: 2kW}}]
broker: carbon-aware
workload:
  tasks:
    - {id: a, work: 3600Gf, deadline: 3h}
    - {id: b, work: 3600Gf, deadline: 3h}
    - {id: long, work: 10800Gf, submit: 30min, deadline: 4h}
