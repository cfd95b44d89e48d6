# The later the cleaner. The parent leaves its three children the last three hours of the one core, and takes the hour before: 300 + 3 × 100 g.
# expect deadlines_missed = 0
# expect carbon = 600
platform:
  carbon_intensity: {0: 500, 4h: 300, 5h: 100}
  hosts: [{name: h, power: {idle: 0, busy: 1kW}}]
broker: carbon-aware
workload:
  tasks:
    - {id: p, work: 3600Gf}
    - {id: a, work: 3600Gf, after: [p], deadline: 8h}
    - {id: b, work: 3600Gf, after: [p], deadline: 8h}
    - {id: c, work: 3600Gf, after: [p], deadline: 8h}
