# The file is there at 50, and h sleeps from 5 to 46: 50 × (5 + 4) + 5 × 41 + 100 × 10
# with --broker olb
# expect tasks[b].start = 50
# expect energy = 1655
# with --broker heft
# expect tasks[b].start = 50
# expect energy = 1655
platform:
  bandwidth: 1
  hosts:
    - {name: home}
    - {name: h, speed: 1, power: {idle: 50, busy: 100}, sleep: {watts: 5, after: 5, leave_time: 4}}
workload: {tasks: [{id: b, work: 10, host: h, stage_in: [{file: f, bytes: 50, home: home}]}]}
