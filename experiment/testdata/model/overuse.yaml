# The task outlasts its walltime, and may.
# with --broker heft
# expect tasks_done = 1
# expect makespan = 80
# expect tasks[t].walltime = 50
# with --broker easy
# expect tasks_done = 1
# expect makespan = 80
# expect tasks[t].walltime = 50
platform: {hosts: [{name: h, speed: 1Gf}]}
workload: {tasks: [{id: t, work: 80Gf, walltime: 50, overuse: true}]}
