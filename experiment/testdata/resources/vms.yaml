# The host has the GPUs for one VM at a time. The second gets them at 10 s, and its time-shared tasks take turns.
# expect makespan = 30
platform: {hosts: [{name: h, cores: 8, resources: {gpu: 1}}]}
workload:
  vms:
    - {name: early, speed: 1Gf, demand: 1, lifetime: 10, resources: {gpu: 1}}
    - {name: late, cores: 2, sharing: time, resources: {gpu: 1}}
  tasks: [{id: t, count: 2, work: 10Gf, resources: {gpu: 1}}]
