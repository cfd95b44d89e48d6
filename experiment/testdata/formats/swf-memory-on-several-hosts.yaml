# A processor needs 3,000,000 KiB, so a host holds two. Each job of four takes both hosts.
# expect makespan = 200
# expect tasks_done = 2
# with --set platform.hosts.0.count=4
# expect makespan = 100
# with --set platform.hosts.0.count=1
# expect tasks_done = 0
broker: fcfs
platform: {hosts: [{name: n, count: 2, cores: 8, memory: 7GB}]}
workload: {use: memory.swf, memory: requested}
