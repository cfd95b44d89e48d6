# long has a until 101, so b cannot be kept at 10 or at 20. At 200 it evicts a, and at 300 it is a hit: a moves once, and b three times.
# expect bytes_moved = 4e9
# expect tasks[t4].start = 300
platform: {bandwidth: 1GBps, hosts: [{name: se}, {name: w, cores: 2, cache: 1GB}]}
workload:
  files: [{name: a, bytes: 1GB, at: [se]}, {name: b, bytes: 1GB, at: [se]}]
  tasks:
    - {id: long, work: 100Gf, host: w, reads: [a]}
    - {id: t1, work: 1Gf, host: w, reads: [b], submit: 10}
    - {id: t2, work: 1Gf, host: w, reads: [b], submit: 20}
    - {id: t3, work: 1Gf, host: w, reads: [b], submit: 200}
    - {id: t4, work: 1Gf, host: w, reads: [b], submit: 300}
