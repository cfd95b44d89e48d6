# No host has the two cores for big, which leaves one VM for two distinct tasks.
# expect tasks[a].status = rejected
# expect tasks[b].status = rejected
# expect tasks_done = 0
platform: {hosts: [{name: h}]}
workload:
  vms: [{name: small}, {name: big, cores: 2}]
  tasks: [{id: a, job: j, work: 1Gf, distinct: true}, {id: b, job: j, work: 1Gf, distinct: true}]
