# The writer ends at 1, and f is at once whole on w. The reader then takes the only core, and waits until 9 for g.
# At 3, f is halfway to se, and w loses it. No copy is left, so the reader fails and the writer does not run again.
# expect tasks[reader].cause = file
# expect tasks_done = 1
# expect files_lost = 1
# expect makespan = 3
# with --broker mct
# expect tasks[reader].cause = file
# expect makespan = 3
# While se is down f has no transfer, and the writer's job still waits until the loss.
# with --set 'failures=[{host: se, at: 0.5, repair: 20}, {host: w, at: 3, repair: 1}]'
# expect files_lost = 1
# expect makespan = 3
# A file that never was whole is written again from 4 to 5, and is on se at 9. It is back at 13, and g comes at 17.
# with --set 'workload.files=[{name: f, bytes: 4, at: [se]}, {name: g, bytes: 8, at: [far]}]'
# expect files_lost = 0
# expect tasks[reader].start = 17
broker: fcfs
network: ideal
recovery: {data: lost}
platform:
  bandwidth: 1
  hosts: [{name: w}, {name: se, users: [nobody]}, {name: far, users: [nobody]}]
workload:
  files: [{name: f, bytes: 4, at: [w, se]}, {name: g, bytes: 8, at: [far]}]
  tasks:
    - {id: writer, work: 1Gf, writes: [f]}
    - {id: reader, work: 1Gf, reads: [f, g]}
failures: [{host: w, at: 3, repair: 1}]
