# A delay that equals its walltime is killed on hosts of any speed.
# expect tasks_done = 1
# expect tasks[equal].finish = 1010
broker: fcfs
platform: zones.xml
workload: at-the-limit.json
