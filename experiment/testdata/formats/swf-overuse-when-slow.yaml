# At half speed job 1 runs past its request, and may. Both keep their requests as their estimates.
# expect makespan = 160
# expect tasks_done = 2
# expect tasks[1].walltime = 100
# expect tasks[2].walltime = 100
broker: easy
platform: {hosts: [{name: n, count: 2, speed: 0.5Gf}]}
workload: overuse-when-slow.swf
