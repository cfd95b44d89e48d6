# Job 2 needs both nodes, and runs past its limit as it did. Job 3_1 is out of its way in time, and is backfilled at 10.
# expect jobs[2].start = 200
# expect jobs[3_1].start = 10
# expect jobs_done = 3
# expect makespan = 270
# expect recorded_mean_wait = 70
broker: slurm
platform: small-slurm.conf
workload: small-sacct.txt
