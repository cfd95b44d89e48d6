# Three jobs of 10 s and two of 15 s on two cores ask for 90 of the 2 × 300 core-seconds of their span, or 0.15.
# At 0.6 the gaps are a quarter as long: 25 and 37.5 s. The last short job, and its deadline, move from 200 to 50.
# It waits for the wide job until 52.5, and is late.
# with --broker fcfs
# expect tasks[s].submit = 50
# expect deadlines_missed = 1
# expect tasks[w].submit = 37.5
# with --set workload.offered_load=0.15
# expect tasks[s].submit = 200
# with --set workload.mix.wide.interval=15
# expect warning ~ offered_load is a mean
# with --set workload.mix.short.interval=0 --set workload.mix.wide.interval=0
# expect error ~ there are none
broker: fcfs
platform: {hosts: [{name: h, cores: 2}]}
workload:
  offered_load: 0.6
  mix:
    - {name: short, tasks: [{id: s, work: 10Gf, deadline: 12}], jobs: 3, interval: 100, arrivals: regular}
    - {name: wide, tasks: [{id: w, work: 15Gf, cores: 2}], jobs: 2, interval: 150, arrivals: regular}
