# One workflow at a time on the default network, for refine and both kinds of HEFT. It takes about a minute.
#   simrun sweep bench/brokers/refine-graphs.yaml --out graphs -j 1
#   simrun compare graphs --baseline heft:book_links=true --by workload.ccr --by workload.shape
#   simrun compare graphs --metric plan_seconds
# Seed 101 served to choose refine's weights, so do not measure on that.
platform: {hosts: [{name: p, count: 8}], bandwidth: 1Gbps}
workload: {use: random-dag, tasks: 100}
repeats: 30
sweep:
  workload.shape: [0.5, 1, 2]
  workload.ccr: [0.1, 1, 5]
  broker: [heft, "heft:book_links=true", refine]
