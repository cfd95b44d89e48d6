# The reads are a, a, b, a, b, b, b, b, through a cache of one file. LRU misses at each change: four times.
# expect bytes_moved = 4e9
# Economic keeps a, which has three reads, until b has four: a moves once, and b four times.
# with --set replication=economic
# expect bytes_moved = 5e9
# expect tasks[t8].start = 800
# If a read counts for 150 s, the first b meets an a of one read, and the second too. The third meets one of none.
# with --set replication=economic:window=150
# expect bytes_moved = 4e9
# expect tasks[t6].start = 601
# expect tasks[t7].start = 700
platform: {bandwidth: 1GBps, hosts: [{name: se}, {name: w, cache: 1GB}]}
workload:
  files: [{name: a, bytes: 1GB, at: [se]}, {name: b, bytes: 1GB, at: [se]}]
  tasks:
    - {id: t1, work: 1Gf, host: w, reads: [a], submit: 100}
    - {id: t2, work: 1Gf, host: w, reads: [a], submit: 200}
    - {id: t3, work: 1Gf, host: w, reads: [b], submit: 300}
    - {id: t4, work: 1Gf, host: w, reads: [a], submit: 400}
    - {id: t5, work: 1Gf, host: w, reads: [b], submit: 500}
    - {id: t6, work: 1Gf, host: w, reads: [b], submit: 600}
    - {id: t7, work: 1Gf, host: w, reads: [b], submit: 700}
    - {id: t8, work: 1Gf, host: w, reads: [b], submit: 800}
