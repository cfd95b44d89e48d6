# Each job's walltime is just its run time. Preemptions cut both alike, so rounding must kill none.
# expect tasks_done = 100
broker: las
workload: {use: batch-jobs, jobs: 100, interval: 12}
