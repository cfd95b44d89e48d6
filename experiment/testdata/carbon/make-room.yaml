# a books the clean hours, 1 to 3, which leaves b no time. So b runs at once, for 200 + 100 g, and a from hour 2, for 100 + 400.
# expect deadlines_missed = 0
# expect carbon = 800
platform:
  carbon_intensity: {0: 400, 1h: 100, 3h: 400}
  hosts: [{name: h, power: {idle: 0, busy: 1kW}}]
broker: carbon-aware
workload:
  tasks:
    - {id: a, work: 7200Gf, deadline: 5h}
    - {id: b, work: 5400Gf, submit: 30min, deadline: 2h}
