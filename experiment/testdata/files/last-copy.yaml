# Once se is gone, the cached a is the last copy, and b cannot evict it.
# expect files_lost = 0
# expect tasks[again].start = 200
failures: [{host: se, at: 10}]
platform: {bandwidth: 1GBps, hosts: [{name: se}, {name: other}, {name: w, cache: 1GB}]}
workload:
  files: [{name: a, bytes: 1GB, at: [se]}, {name: b, bytes: 1GB, at: [other]}]
  tasks:
    - {id: first, work: 1Gf, host: w, reads: [a]}
    - {id: second, work: 1Gf, host: w, reads: [b], submit: 100}
    - {id: again, work: 1Gf, host: w, reads: [a], submit: 200}
