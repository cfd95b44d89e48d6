# The cleanest hour is the north's third. The north fails before then, so the task takes the south's second.
# expect carbon = 200
# expect deadlines_missed = 0
platform:
  power: {idle: 0, busy: 1kW}
  hosts:
    - {name: n, carbon_intensity: {0: 500, 2h: 100}}
    - {name: s, carbon_intensity: {0: 400, 1h: 200, 2h: 300}}
failures: [{host: n, at: 30min, repair: 5h}]
broker: carbon-aware
workload: {tasks: [{id: t, work: 3600Gf, deadline: 3h}]}
