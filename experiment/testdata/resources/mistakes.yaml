# with --set workload.tasks.t.resources.gpu=1.5
# expect error ~ task "t".*1.5 gpu.*either whole units or a share of one
# with --set workload.tasks.t.resources.gpu=3
# expect warning ~ "t".* needs 3 gpu, but the most on a host is 2
# with --set workload.tasks.t.resources.gpus=1
# expect warning ~ "t".* needs 1 gpus, which no host has.*did you mean "gpu"
# with --set workload.tasks.t.resources.gpu=-1
# expect error ~ resources.gpu.*not negative
# with --set workload.tasks.t.resources.memory=1
# expect error ~ memory is a key of its own
# with --set platform.hosts.h.resources.gpu=0.5
# expect error ~ host "h".*whole number
platform: {hosts: [{name: h, resources: {gpu: 2}}]}
workload: {tasks: [{id: t, work: 10Gf, resources: {gpu: 1}}]}
