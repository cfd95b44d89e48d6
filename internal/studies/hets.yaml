# The study of HETS: random workflows, by six brokers, on two topologies.
# The paper's own topology is lost.
seed: 1
network: ideal
platform:
  hosts: [{name: p, count: 8}]
  bandwidth: 1Gbps
workload:
  use: random-dag
  ccr_of: totals
sweep:
  platform.topology: [complete, mesh] # a mesh of 8 is 2×4
  workload.tasks: [30, 40, 50, 60, 70, 80, 90, 100] # quick: [60]
  workload.shape: [0.5, 1, 2]
  workload.out_degree: [1, 2, 3, 4, 5] # quick: [1, 3, 5]
  workload.ccr: [0.1, 0.5, 1, 5, 10]
  workload.beta: [0.25, 0.5, 0.75, 1] # quick: [0.25, 1]
  broker: [hets, heft, cpop, ldbs, hdbs, lmt]
repeats: 10 # quick: 3
