# Batsim lets a delay end only if it is shorter than the walltime.
# expect tasks_done = 1
# expect tasks[equal].finish = 1010
# expect tasks[twice].finish = 1020
# with --set workload.walltime=exact
# expect tasks_done = 3
broker: fcfs
workload: {use: at-the-limit.json}
