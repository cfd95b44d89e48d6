# The job lasts from 0 to 14: a runs on x until 4, its datum takes 6 s, and b runs on y until 14.
# The task of another job runs on y from 20 to 22.
# Until 14 both hosts draw 100 W. Then x idles for 8 s at 40 W, and y for 6, before 2 s at 70 W.
# The tasks take 10 core-seconds at 50 W, and polling is no work.
# expect makespan = 22
# expect energy = 3500
# expect energy_compute = 500
# expect hosts[x].busy_time = 4
# Without polling, each host draws 40 W for 22 s, and 30 W more for each busy core.
# with --set workload.tasks.a.polling=[]
# expect energy = 2060
# expect energy_compute = 500
# Under ondemand every core is slow until 1, so a ends at 4.5. The cores of y are fast when b starts
# at 10.5. They poll for half of the period that ends at 15, and slow down then. So c is slow
# for a second, and ends at 22.5.
# with --set platform.governor=ondemand
# expect tasks[b].finish = 14.5
# expect makespan = 22.5
# With ranks on x alone, b starts slowly at 10.5, and is sped up only at 12, after a whole period of work.
# with --set platform.governor=ondemand --set workload.tasks.a.polling=[x]
# expect tasks[b].finish = 15.25
# A host that has failed draws nothing: y saves 2 s at 100 W.
# with --set failures=[{"host":"y","at":1,"repair":2}]
# expect energy = 3300
# with --set workload.tasks.a.polling=[z]
# expect error ~ polling: unknown host "z"
broker: round-robin
platform:
  bandwidth: 1
  ondemand: {period: 1, down: step}
  hosts:
    - {name: x, cores: 2, pstates: [{speed: 2, idle: 40, busy: 100}, {speed: 1, idle: 30, busy: 50}]}
    - {name: y, cores: 2, pstates: [{speed: 2, idle: 40, busy: 100}, {speed: 1, idle: 30, busy: 50}]}
workload:
  tasks:
    - {id: a, work: 8, host: x, polling: [x, y]}
    - {id: b, work: 8, host: y, after: {a: 6}}
    - {id: c, work: 4, host: y, submit: 20}
