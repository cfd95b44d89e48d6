# Other kinds of workflow, on both networks with contention. None served to choose refine's weights.
#   simrun sweep bench/brokers/refine-kinds.yaml --out kinds
#   simrun compare kinds --baseline heft:book_links=true --by workload --by network
platform: {hosts: [{name: p, count: 8}], bandwidth: 1Gbps}
repeats: 10
sweep:
  workload: [gaussian-elimination, fft, fork-join]
  network: [fair, exclusive]
  broker: [heft, "heft:book_links=true", refine]
