# fast fails at 2, and the read starts over from slow, which takes 10 s.
# with --set 'failures=[{host: fast, at: 2}]'
# expect tasks[t].start = 12
# expect files_lost = 0
# Both are down until fast is back at 52.
# with --set 'failures=[{host: fast, at: 2, repair: 50}, {host: slow, at: 3}]'
# expect tasks[t].start = 57
# with --set 'failures=[{host: fast, at: 2}, {host: slow, at: 3}]'
# expect files_lost = 1
# expect tasks[t].status = failed
# expect tasks[t].cause = file
# expect warning ~ 1 of 1 files lost for good
# So it does if the link to fast fails for good. If that is repaired, it stands still meanwhile.
# with --set 'failures=[{link: near, at: 2}]'
# expect tasks[t].start = 12
# with --set 'failures=[{link: near, at: 2, repair: 50}]'
# expect tasks[t].start = 55
# A failure after the last finish is not of the run.
# with --set 'failures=[{host: fast, at: 20}, {host: slow, at: 30}]'
# expect files_lost = 0
# From 2 on, fast gives half as much to the file. The two give 600 MB by then, and the rest at 200 MB/s.
# with --set replication.sources=2 --set 'workload.transfers=[{id: x, src: fast, dst: w, bytes: 10GB, start: 2}]'
# expect tasks[t].start = 4
platform:
  hosts: [{name: slow}, {name: fast}, {name: w}]
  links: [{between: [slow, w], bandwidth: 100MBps}, {name: near, between: [fast, w], bandwidth: 200MBps}]
workload:
  files: [{name: f, bytes: 1GB, at: [slow, fast]}]
  tasks: [{id: t, work: 1Gf, host: w, reads: [f]}]
