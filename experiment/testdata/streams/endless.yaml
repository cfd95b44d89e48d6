# Jobs come at 0, 10, ... 90; that of 100 comes too late. The host idles from 94 to the stop.
# expect jobs = 10
# expect jobs_done = 10
# expect makespan = 100
# expect throughput = 0.1
# expect utilization = 0.4
# expect slr = null
until: 100
platform: {hosts: [{name: h, speed: 1}]}
workload: {tasks: [{id: t, work: 4}], jobs: 1000000000, interval: 10, arrivals: regular}
