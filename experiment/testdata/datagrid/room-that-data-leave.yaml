# The datum fills the store from 1 until it has been read, at 9. The file is written at 2, and is copied there from 9 to 12.
# expect bytes_moved = 11
replication: {min_copies: 2}
network: ideal
platform: {bandwidth: 1, hosts: [{name: a}, {name: b}, {name: c}], stores: [{name: s, capacity: 4}]}
workload:
  files: [{name: f, bytes: 3, at: [c]}]
  tasks:
    - {id: p, work: 1Gf, host: a}
    - {id: q, work: 10Gf, host: b, after: {p: 4}}
    - {id: writer, work: 2Gf, host: c, writes: [f]}
