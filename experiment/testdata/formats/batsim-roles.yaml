# With any workload, Batsim's master and storage hosts move data but run nothing: the task takes 36 Gf / 4 Gf/s, and the transfer 1 GB / 100 MBps.
# expect tasks[t].finish = 9
# expect transfers[f].finish = 10
broker: mct
platform: zones.xml
workload:
  tasks: [{id: t, work: 36Gf}]
  transfers: [{id: f, src: boss0, dst: b0, bytes: 1GB}]
