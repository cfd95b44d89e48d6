# Two VMs share the cache of their host.
# expect tasks[b].start = 10
# The rented host's copy goes with its first lease, so d fetches the file again.
# expect tasks[c].start = 21
# expect tasks[d].start = 10001
# expect bytes_moved = 3e9
platform:
  bandwidth: 1GBps
  hosts: [{name: h, cores: 2, cache: 1GB}, {name: se}, {name: r, cache: 1GB, rental: {price: 1, billing: 60}}]
workload:
  vms: [{name: v, count: 2, host: h}]
  files: [{name: f, bytes: 1GB, at: [se]}]
  tasks:
    - {id: a, work: 1Gf, host: v1, reads: [f]}
    - {id: b, work: 1Gf, host: v2, reads: [f], submit: 10}
    - {id: c, work: 1Gf, host: r, reads: [f], submit: 20}
    - {id: d, work: 1Gf, host: r, reads: [f], submit: 10000}
