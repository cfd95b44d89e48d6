# wide takes both hosts. Its four GPUs have had 120 GPU-seconds at 30, and it then makes way for short.
# with --broker tiresias:thresholds=[120]
# expect tasks[short].start = 30
# expect tasks[wide].finish = 120
# expect preemptions = 1
# with --broker tiresias
# expect tasks[short].start = 100
# with --broker tiresias:thresholds=[9,3]
# expect error ~ must rise
platform: {hosts: [{name: h, count: 2, cores: 8, resources: {gpu: 2}}]}
workload: jobs.csv
