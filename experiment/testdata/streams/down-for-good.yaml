# Without until, this run would stop with an error.
# expect makespan = 50
# expect tasks[t].status = unfinished
# expect tasks[t].attempt = 2
# expect mean_turnaround = null
# expect warning ~ 1 of 1 jobs unfinished.*needs hosts that are down
until: 50
platform: {hosts: [{name: h, speed: 1}]}
failures: [{host: h, at: 5}]
workload: {tasks: [{id: t, work: 10}]}
