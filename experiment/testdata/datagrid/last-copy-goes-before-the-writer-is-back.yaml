# f is whole on near at 1 + 4 = 5, and waits for the repair of se. At 5.5 w loses it, so the writer is to run again.
# At 7 the last copy goes, and the reader fails. The writer sends nothing more.
# expect tasks[reader].cause = file
# expect files_lost = 1
# expect tasks_done = 1
# If the copy stays, the reader is done, and f is on se at 20 + 4.
# with --set 'failures=[{host: se, at: 0.5, repair: 19.5}, {host: w, at: 5.5, repair: 0.5}]'
# expect files_lost = 0
# expect tasks_done = 2
# expect makespan = 24
broker: fcfs
network: ideal
recovery: {data: lost}
platform:
  bandwidth: 1
  hosts: [{name: w}, {name: near, users: [nobody]}, {name: se, users: [nobody]}]
workload:
  files: [{name: f, bytes: 4, at: [near, se]}]
  tasks:
    - {id: writer, work: 1Gf, writes: [f]}
    - {id: reader, work: 1Gf, reads: [f]}
failures: [{host: se, at: 0.5, repair: 19.5}, {host: w, at: 5.5, repair: 0.5}, {host: near, at: 7, repair: 1}]
