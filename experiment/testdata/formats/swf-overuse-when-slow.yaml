# At half speed job 1 runs past its request, and may. Job 2 keeps its request as its estimate.
# expect makespan = 160
# expect tasks_done = 2
# expect tasks[2].walltime = 100
broker: easy
platform: {hosts: [{name: n, count: 2, speed: 0.5Gf}]}
workload: overuse-when-slow.swf
