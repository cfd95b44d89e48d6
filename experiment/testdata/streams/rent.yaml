# The first hour is a's for 600 s and b's for 3,000 s; the second is b's alone.
# expect jobs[a].cost = 1
# expect jobs[b].cost = 11
# expect cost = 12
# The lease is billed as if it ended at the stop.
# with --set until=2400
# expect jobs[a].cost = 1.5
# expect jobs[b].cost = 4.5
# expect cost = 6
broker: round-robin
platform: {hosts: [{name: r, speed: 1, rental: {price: 6, billing: 1h}}]}
workload: {tasks: [{id: a, work: 600}, {id: b, work: 4000}]}
