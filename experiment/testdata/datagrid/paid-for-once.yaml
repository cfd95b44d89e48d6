# Four tasks share one transfer of 1 GB, for which its two ends charge 1 and 10. A budget of 15 covers them all.
# expect tasks_done = 4
# expect cost = 11
# with --set broker.objective=time
# expect tasks_done = 4
# expect cost = 11
broker: {use: dbc, budget: 15}
platform: {bandwidth: 1GBps, hosts: [{name: se, users: [], transfer_price: 1}, {name: w, transfer_price: 10}]}
workload:
  files: [{name: f, bytes: 1GB, at: [se]}]
  tasks: [{id: t, count: 4, work: 1Gf, reads: [f]}]
