# The six cluster experiments of Krnáč's thesis, its suites 1 to 6. No claim reads easy.
--- # small-static
workload: {use: batch-jobs, hosts: 3, min_nodes: 1, max_nodes: 3, mean_time: 35}
sweep:
  workload.jobs: [11, 21, 31, 41, 51, 61, 71] # quick: [11, 21]
  broker: [fcfs, "fcfs:strict=false", easy, pso-hc]
repeats: 10 # quick: 2
--- # small-dynamic
# Jobs arrive a third faster than the nodes could serve them: 35 s × 2/3 × 3/4.
workload: {use: batch-jobs, hosts: 3, min_nodes: 1, max_nodes: 3, mean_time: 35, interval: 17.5}
sweep:
  workload.jobs: [10, 20, 30, 40, 50, 60, 70] # quick: [10, 20]
  broker: [fcfs, "fcfs:strict=false", easy, pso-hc]
repeats: 10 # quick: 2
--- # small-named
workload: {use: batch-jobs, hosts: 3, min_nodes: 1, max_nodes: 3, mean_time: 19, named: 0.5}
sweep:
  workload.jobs: [11, 31, 51, 71, 91, 111] # quick: [11, 31]
  broker: [fcfs, "fcfs:strict=false", easy, pso-hc]
repeats: 10 # quick: 2
--- # large-static
workload: {use: batch-jobs, hosts: 24, min_nodes: 2, max_nodes: 12, min_time: 180, max_time: 300}
sweep:
  workload.jobs: [20, 40, 60, 80, 100, 120, 140] # quick: [20, 40]
  broker: [fcfs, "fcfs:strict=false", easy, pso-hc]
repeats: 10 # quick: 2
--- # large-dynamic
# Likewise: 35 s × 7/24 × 3/4.
workload: {use: batch-jobs, hosts: 24, min_nodes: 2, max_nodes: 12, min_time: 10, max_time: 60, interval: 7.66}
sweep:
  workload.jobs: [10, 20, 30, 40, 50, 60, 70] # quick: [10, 20]
  broker: [fcfs, "fcfs:strict=false", easy, pso-hc]
repeats: 10 # quick: 2
--- # large-named
workload: {use: batch-jobs, hosts: 24, min_nodes: 2, max_nodes: 12, min_time: 30, max_time: 60, named: 1}
sweep:
  workload.jobs: [5, 10, 15, 20, 25, 30, 35] # quick: [5, 10]
  broker: [fcfs, "fcfs:strict=false", easy, pso-hc]
repeats: 10 # quick: 2
