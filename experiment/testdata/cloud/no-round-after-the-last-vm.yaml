# VM w can never have its two GPUs beside v, and is rejected when the tasks are done, two at a time, at 20.
# The run ends then, and not with a migration of p in the broker's round at 300.
# expect makespan = 20
# expect migrations = 0
broker: consolidate
platform: {hosts: [{name: n, cores: 8, speed: 1}, {name: g, cores: 8, speed: 1, resources: {gpu: 3}}]}
workload:
  vms: [{name: p, cores: 2}, {name: v, cores: 2, resources: {gpu: 2}}, {name: w, cores: 2, resources: {gpu: 2}}]
  tasks: [{id: t, count: 4, work: 10, resources: {gpu: 1}}]
