# The lease is paid for an hour, and ends with the run. The copy has one row.
# expect tasks[t].start = 4
platform: {bandwidth: 1, hosts: [{name: home}, {name: vm, rental: {price: 1, billing: 1h}, cache: 6}]}
workload:
  files: [{name: f, bytes: 4, at: [home]}]
  tasks: [{id: t, work: 1Gf, host: vm, reads: [f]}]
