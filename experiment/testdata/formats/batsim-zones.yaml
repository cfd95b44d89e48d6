# Each job takes both compute hosts whole, although they differ in zone, cores and speed. A delay is 100 s on any.
# expect makespan = 200
# expect tasks_done = 2
# expect utilization = 1
# expect warning ~ zones taken as one site
# with --broker easy
# expect makespan = 200
broker: fcfs
platform: zones.xml
workload: two-wide.json
