# Two hours at 1 kW, due in three. Whole, the south's last two hours are best: 100 + 250 g.
# with --broker carbon-aware
# expect carbon = 350
# In pieces, the north's first hour and the south's second: 50 + 100.
# with --broker carbon-aware:interrupt=true
# expect carbon = 150
# expect preemptions = 1
# Resuming takes 6 minutes more, at 250.
# with --broker carbon-aware:interrupt=true --set preemption.cost=6min
# expect carbon = 175
# expect deadlines_missed = 0
# with --broker carbon-aware:interrupt=true --set preemption.progress=lost
# expect carbon = 350
# expect preemptions = 0
# With an hour kept free, it must start at once: 300 + 100.
# with --broker carbon-aware:margin=0.5
# expect carbon = 400
platform:
  power: {idle: 0, busy: 1kW}
  hosts:
    - {name: n, site: north, carbon_intensity: {0: 50, 1h: 500}}
    - {name: s, site: south, carbon_intensity: {0: 300, 1h: 100, 2h: 250}}
workload: {tasks: [{id: t, work: 7200Gf, deadline: 3h}]}
