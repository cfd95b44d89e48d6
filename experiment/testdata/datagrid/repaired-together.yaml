# Both masters go down at 2 and are back at 4. At neither instant is just one of them up, so no copy is begun.
# expect bytes_moved = 0
replication: {min_copies: 2}
platform: {bandwidth: 1, hosts: [{name: a}, {name: b}, {name: w, cache: 9}]}
workload:
  files: [{name: f, bytes: 4, at: [a, b]}]
  tasks: [{id: t, work: 20Gf, host: w}]
failures: [{host: a, at: 2, repair: 2}, {host: b, at: 2, repair: 2}]
