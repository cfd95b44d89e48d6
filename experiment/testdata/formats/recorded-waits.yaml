# Job 2 is killed, and counts in both means. The log has no wait for job 3, and job 4 fits nowhere.
# expect recorded_mean_wait = 12
# expect jobs[2].recorded_wait = 20
# expect jobs[4].recorded_wait = 900
# expect max_wait = 13
# with --warmup 1
# expect recorded_mean_wait = 20
broker: fcfs
workload: recorded-waits.swf
