# The study of HETS: random workflows, by six brokers, where transfers compete for channels.
# The paper's own topology is lost.
seed: 1
network: exclusive
platform:
  hosts: [{name: p, count: 8}]
  topology: mesh # 2×4
  bandwidth: 1Gbps
workload:
  use: random-dag
  ccr_of: totals
sweep:
  broker.book_links: [true, false] # whether the brokers plan for that, as the paper's do
  workload.tasks: [30, 40, 50, 60, 70, 80, 90, 100] # quick: [30]
  workload.shape: [0.5, 1, 2]
  workload.out_degree: [1, 2, 3, 4, 5] # quick: [1, 3, 5]
  workload.ccr: [0.1, 0.5, 1, 5, 10]
  workload.beta: [0.25, 0.5, 0.75, 1] # quick: [0.5]
  broker: [hets, heft, cpop, ldbs, hdbs, lmt]
repeats: 10 # quick: 3
