# The task a ends at 10, and its output takes 5 s more to leave. Then v1 ends, so c finds it gone.
# with --broker fcfs
# expect vms[v1].finish = 15
# expect tasks[c].status = rejected
# with --set workload.vms.0.idle_timeout=8
# expect vms[v1].finish = 18
# A task that comes just as the time is over is taken.
# with --set workload.vms.0.idle_timeout=90
# expect tasks[c].finish = 110
# A task that has arrived, and could run nowhere else, keeps the VM.
# with --set workload.tasks.c.after=[b]
# expect tasks[c].finish = 110
broker: fcfs
platform: {bandwidth: 1, hosts: [{name: h, count: 2, memory: 4}]}
workload:
  vms: [{name: v, count: 2, memory: 4, idle_timeout: 0}]
  tasks:
    - {id: a, work: 10Gf, host: v1}
    - {id: b, work: 10Gf, host: v2, after: {a: 5}}
    - {id: c, work: 10Gf, host: v1, submit: 100}
