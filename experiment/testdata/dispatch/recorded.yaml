# The tasks take their recorded times on the recorded machines, at any reference speed.
# expect makespan = 30
# expect recorded_makespan = 100
# expect hosts[one].cores = 3
# with --set workload.reference_speed=7Gf
# expect makespan = 30
# Through the submit host, 4 kB come in for each task, 2 kB are written and read, and 1 kB goes out. Both run on the first machine.
# with --broker olb --set platform.submit_bandwidth=1kBps
# expect bytes_moved = 13000
# With one copy of the input, nothing overlaps: 4 + 10 + 2 + 2 + 20 + 1.
# with --broker olb --set platform.submit_bandwidth=1kBps --set workload.own_copies=false
# expect makespan = 39
# Two copies are not the run that was recorded.
# with --set workload.jobs=2
# expect recorded_makespan = null
platform: recorded
workload: record.json
