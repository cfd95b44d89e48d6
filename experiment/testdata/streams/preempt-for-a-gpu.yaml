# urgent needs the GPU, so train makes way though other has the lower priority. The core that is left over is no use to train.
# expect tasks[urgent].finish = 3
# expect tasks[train].finish = 12
# expect tasks[other].finish = 10
# expect preemptions = 1
# with --broker priority:preempt=true,hold=true
# expect error ~ choose one
broker: priority:preempt=true
platform: {hosts: [{name: h, cores: 3, resources: {gpu: 1}}]}
workload:
  tasks:
    - {id: train, work: 10Gf, priority: 1, resources: {gpu: 0.6}}
    - {id: other, work: 10Gf}
    - {id: urgent, work: 2Gf, submit: 1, priority: 2, resources: {gpu: 0.6}}
