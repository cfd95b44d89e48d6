# With one copy the file is lost with se.
# expect files_lost = 1
# expect tasks[t].cause = file
# With two it is copied to c1 at 0, to c2 when se fails, and to c3 when c1 does. Then t reads it: four transfers.
# with --set replication.min_copies=2
# expect files_lost = 0
# expect tasks[t].start = 101
# expect bytes_moved = 4e9
# A copy in the background does not outlast the last task, which ends at 0.5.
# with --set replication.min_copies=2 --set 'workload.tasks=[{id: t, work: 0.5Gf, host: w}]'
# expect makespan = 0.5
# expect bytes_moved = 5e8
failures: [{host: se, at: 10}, {host: c1, at: 20}, {host: c2, at: 30}]
platform: {bandwidth: 1GBps, hosts: [{name: se}, {name: c, count: 3, cache: 1GB}, {name: w}]}
workload:
  files: [{name: f, bytes: 1GB, at: [se]}]
  tasks:
    - {id: first, work: 1Gf, host: w}
    - {id: t, work: 1Gf, host: w, reads: [f], submit: 100}
