# long has had 6 GPU-seconds when its host fails. After the repair at 7 it needs 4 more to drop, and then makes way.
# expect tasks[short].start = 11
platform: {hosts: [{name: h, cores: 2, resources: {gpu: 1}}]}
workload:
  tasks:
    - {id: long, work: 100Gf, resources: {gpu: 1}}
    - {id: short, work: 1Gf, submit: 8, resources: {gpu: 1}}
failures: [{host: h, at: 6, repair: 1}]
broker: tiresias:thresholds=[10]
