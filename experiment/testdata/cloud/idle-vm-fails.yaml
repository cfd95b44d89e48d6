# v is idle from 10. Its host is down from 12 to 14, and it boots again until 15. It ends 5 s later, and w takes the
# host.
# expect vms[v].finish = 20
# expect tasks[b].finish = 30
broker: fcfs
platform: {hosts: [{name: h, memory: 4}]}
failures: [{host: h, at: 12, repair: 2}]
workload:
  vms:
    - {name: v, memory: 4, boot: 1, idle_timeout: 5}
    - {name: w, memory: 4, submit: 16}
  tasks:
    - {id: a, work: 9Gf, host: v}
    - {id: b, work: 10Gf, host: w}
