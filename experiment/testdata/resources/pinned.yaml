# A share stays on its unit. At 10 s each GPU is half free, but the whole one must wait until 20 s.
# The tasks hold 0.5 × (10 + 20 + 10 + 20) + 5 of 2 × 25 GPU-seconds.
# with --broker round-robin
# expect tasks[whole].start = 20
# expect tasks[c].resource_units = gpu:1
# expect gpu_utilization = 0.7
# with --broker fcfs
# expect tasks[whole].start = 20
# with --broker olb
# expect tasks[whole].start = 20
platform: {hosts: [{name: h, cores: 32, resources: {gpu: 2}}]}
workload:
  tasks:
    - {id: a, work: 10Gf, resources: {gpu: 0.5}}
    - {id: b, work: 20Gf, resources: {gpu: 0.5}}
    - {id: c, work: 10Gf, resources: {gpu: 0.5}}
    - {id: d, work: 20Gf, resources: {gpu: 0.5}}
    - {id: whole, work: 5Gf, resources: {gpu: 1}}
