# The head needs both GPUs from 10 s. A short job may use the free one meanwhile, a long one may not, and one without GPUs may.
# with --broker easy
# expect tasks[short].start = 0
# expect tasks[plain].start = 0
# expect tasks[head].start = 10
# expect tasks[long].start = 20
# with --broker conservative
# expect tasks[short].start = 0
# expect tasks[head].start = 10
# expect tasks[long].start = 20
platform: {hosts: [{name: h, cores: 32, resources: {gpu: 2}}]}
workload:
  tasks:
    - {id: first, work: 10Gf, resources: {gpu: 1}}
    - {id: head, work: 10Gf, resources: {gpu: 2}}
    - {id: long, work: 11Gf, resources: {gpu: 0.5}}
    - {id: short, work: 10Gf, resources: {gpu: 1}}
    - {id: plain, work: 50Gf}
