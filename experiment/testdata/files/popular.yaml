# The second read, at 10, pushes the file to the only other cache, so c finds it there.
# with --set replication=popular:threshold=2
# expect tasks[c].start = 100
# expect bytes_moved = 2e9
# with --set replication=lru
# expect tasks[c].start = 101
platform: {bandwidth: 1GBps, hosts: [{name: se}, {name: w, count: 2, cache: 1GB}]}
workload:
  files: [{name: f, bytes: 1GB, at: [se]}]
  tasks:
    - {id: a, work: 1Gf, host: w1, reads: [f]}
    - {id: b, work: 1Gf, host: w1, reads: [f], submit: 10}
    - {id: c, work: 1Gf, host: w2, reads: [f], submit: 100}
