# The store holds either the copy of f or p's datum. The datum evicts the copy at 101, so the last task misses: 1 s into the store, and 1 s out.
# expect tasks[q].start = 103
# expect tasks[last].start = 202
platform:
  bandwidth: 1GBps
  hosts: [{name: se}, {name: w, site: brno}]
  stores: [{name: disk, site: brno, capacity: 1GB}]
workload:
  files: [{name: f, bytes: 1GB, at: [se]}]
  tasks:
    - {id: first, work: 1Gf, host: w, reads: [f]}
    - {id: p, work: 1Gf, host: w, submit: 100}
    - {id: q, work: 1Gf, host: w, submit: 100, after: {p: 1GB}}
    - {id: last, work: 1Gf, host: w, reads: [f], submit: 200}
