# The cache is full of files in use when big and small are written, at 8. At 10 one reader ends, and the
# 2 bytes that it frees take small, though big has waited longer. Big still has no room when the run ends.
# expect bytes_moved = 8
replication: {min_copies: 2}
network: ideal
platform:
  bandwidth: 1
  hosts: [{name: a}, {name: b}, {name: w, cores: 2, cache: 6}]
workload:
  files:
    - {name: brief, bytes: 2, at: [a, b]}
    - {name: long, bytes: 4, at: [a, b]}
    - {name: big, bytes: 5, at: [a]}
    - {name: small, bytes: 2, at: [a]}
  tasks:
    - {id: r1, work: 8Gf, host: w, reads: [brief]}
    - {id: r2, work: 20Gf, host: w, reads: [long]}
    - {id: writer, work: 8Gf, host: a, writes: [big, small]}
