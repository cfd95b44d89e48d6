# The broker means a for v1 and b for v2, which ends at 2. b is ready at 4, and runs on v3 until 8.
# expect tasks[b].host = v3
# expect makespan = 8
# with --broker pso-hc:evaluations=100
# expect makespan = 8
# Here b is in the queue when v2, which has waited for room, is rejected at 4. It runs on v3 from then.
# with --set 'workload.vms=[{name: v1, memory: 1GB}, {name: v2, memory: 3GB, submit: 1}, {name: v3, memory: 1GB, submit: 1}]'
# expect tasks[b].host = v3
# expect makespan = 8
# Both are ready at once, and v2 is rejected at 1, as it fits no host. b runs on v3 from 3 to 7.
# with --set 'workload={vms: [{name: v1}, {name: v2, submit: 1, memory: 9GB}, {name: v3, submit: 3}], tasks: [{id: a, job: j, work: 4Gf, distinct: true}, {id: b, job: j, work: 4Gf, distinct: true}]}'
# expect tasks[b].start = 3
# expect makespan = 7
broker: easy
platform: {hosts: [{name: h, cores: 3, memory: 3GB}]}
workload:
  vms: [{name: v1}, {name: v2, lifetime: 2}, {name: v3}]
  tasks: [{id: a, job: j, work: 4Gf, distinct: true}, {id: b, job: j, work: 4Gf, distinct: true, after: [a]}]
