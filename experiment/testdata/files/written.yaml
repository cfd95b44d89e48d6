# The reader is listed first, and has the only core. The writer ends at 10, the file is home at 12, and back at 14.
# with --broker fcfs
# expect tasks[reader].ready = 12
# expect tasks[reader].start = 14
# expect mean_response_time = 13.5
# with --broker heft
# expect tasks[reader].start = 14
# with --set 'workload.tasks=[{id: reader, work: 1Gf, reads: [f]}, {id: writer, work: 10Gf, walltime: 5, writes: [f]}]'
# expect tasks[reader].cause = file
# expect files_lost = 0
# with --set 'workload.tasks=[{id: a, work: 1Gf, writes: [f]}, {id: b, work: 1Gf, writes: [f]}]'
# expect error ~ task "b": task "a" writes file "f" too
# with --set 'workload.tasks=[{id: a, work: 1Gf, writes: [f]}, {id: b, work: 1Gf, after: [a], reads: [f]}]'
# expect error ~ its own job writes
platform: {bandwidth: 1GBps, hosts: [{name: se, users: [nobody]}, {name: w}]}
workload:
  files: [{name: f, bytes: 2GB, at: [se]}]
  tasks:
    - {id: reader, work: 1Gf, reads: [f]}
    - {id: writer, work: 10Gf, writes: [f]}
