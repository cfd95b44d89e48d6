--- # testbed
# OptorSim's CMS testbed, with its six kinds of job. Each reads its whole set of files.
platform: cms-testbed
workload:
  use: data-jobs
  jobs: 500 # quick: 40
  sets: [12, 2, 5, 14, 58, 6]
  chances: [0.5, 0.2, 0.1, 0.1, 0.07, 0.03]
  interval: 2.5
  arrivals: regular
broker: {use: two-level, local: fcfs}
sweep:
  broker.pick: [random, least-loaded, data, access-cost, queue-access-cost]
  replication: [none, lru, "lfu:window=1000", "economic:window=1000", popular]
repeats: 10 # quick: 2
--- # zipf
# The same grid and as many files, of which each job reads 12 by Zipf's law.
platform: cms-testbed
workload:
  use: data-jobs
  jobs: 500 # quick: 40
  files: 97
  reads: 12
  interval: 2.5
  arrivals: regular
broker: {use: two-level, local: fcfs}
sweep:
  broker.pick: [random, least-loaded, data, access-cost, queue-access-cost]
  replication: [none, lru, "lfu:window=1000", "economic:window=1000", popular]
repeats: 10 # quick: 2
