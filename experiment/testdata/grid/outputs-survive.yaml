# b is lost at 15, and a's output with it. Both start over on slow: 15 + 20 + 20.
# expect tasks[a].attempt = 2
# expect makespan = 55
# On safe storage the output survives: 15 + 5 + 20.
# with --set recovery.data=kept
# expect tasks[a].attempt = 1
# expect makespan = 40
# With a store the datum has been freed, and is written again: b starts at 20, is lost at 25, and starts at 35.
# with --set recovery.data=kept --set platform.stores=[{"name":"s"}] --set failures.0.at=25
# expect makespan = 55
# expect stores[s].bytes_written = 100
broker: heft
platform: {bandwidth: 10, hosts: [{name: fast, speed: 2}, {name: slow, speed: 1}]}
workload: {tasks: [{id: a, work: 20}, {id: b, work: 20, after: {a: 50}}]}
failures: [{host: fast, at: 15}]
