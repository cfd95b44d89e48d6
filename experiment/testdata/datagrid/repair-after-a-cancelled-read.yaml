# When b fails at 1, the only cache has the file on its way for c. That is cancelled at 2, with c's parent, and a repair takes its place.
# expect bytes_moved = 6
broker: heft
network: ideal
replication: {min_copies: 2}
platform: {bandwidth: 1, hosts: [{name: a, cores: 2}, {name: b}, {name: w, cache: 4}]}
workload:
  files: [{name: f, bytes: 4, at: [a, b]}]
  tasks:
    - {id: long, work: 20Gf, host: a}
    - {id: p, work: 9Gf, host: a, walltime: 2}
    - {id: c, work: 1Gf, host: w, after: [p], reads: [f]}
failures: [{host: b, at: 1, repair: 50}]
