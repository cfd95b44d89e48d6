# The tape answers after 142 s, and gives 8 MB/s: 267 s into the site's store, and 1 s on to the host. The other host of the site needs only that second.
# expect tasks[a].start = 268
# expect tasks[b].start = 1001
# expect hit_ratio = 0.5
# expect stores[disk].peak_bytes = 1e9
# with --set replication=none
# expect tasks[a].start = 267
# expect tasks[b].start = 1267
# A tape at the site loses to a disk elsewhere.
# with --set 'platform.stores=[{name: tape, site: brno, bandwidth: 8MBps, latency: 142}, {name: disk}]' --set 'workload.files=[{name: f, bytes: 1GB, at: [tape, disk]}]'
# expect tasks[a].start = 1
# A planner expects all that.
# with --broker heft
# expect tasks[a].planned_start = 268
# expect tasks[b].planned_start = 1001
platform:
  bandwidth: 1GBps
  hosts: [{name: w, count: 2, site: brno}]
  stores: [{name: tape, bandwidth: 8MBps, latency: 142}, {name: disk, site: brno}]
workload:
  files: [{name: f, bytes: 1GB, at: [tape]}]
  tasks:
    - {id: a, work: 1Gf, host: w1, reads: [f]}
    - {id: b, work: 1Gf, host: w2, reads: [f], submit: 1000}
