# The host has cores for both tasks in the clean hour, but a GPU for one. Each draws 1 kW: 100 + 200 g.
# expect carbon = 300
# expect deadlines_missed = 0
platform:
  carbon_intensity: {0: 200, 1h: 500, 2h: 100}
  hosts: [{name: h, cores: 2, resources: {gpu: 1}, power: {idle: 0, busy: 2kW}}]
broker: carbon-aware
workload:
  tasks:
    - {id: a, work: 3600Gf, resources: {gpu: 0.6}, deadline: 3h}
    - {id: b, work: 3600Gf, resources: {gpu: 0.6}, deadline: 3h}
