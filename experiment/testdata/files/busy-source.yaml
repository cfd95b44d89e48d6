# fast would give 200 MB/s, but two transfers are on its link, which leaves a third of that. So the file comes from slow.
# expect transfers[f].src = slow
# expect tasks[t].start = 11
platform:
  hosts: [{name: slow}, {name: fast}, {name: w}]
  links: [{between: [slow, w], bandwidth: 100MBps}, {between: [fast, w], bandwidth: 200MBps}]
workload:
  files: [{name: f, bytes: 1GB, at: [fast, slow]}]
  tasks: [{id: t, work: 1Gf, host: w, reads: [f], submit: 1}]
  transfers: [{id: x, src: fast, dst: w, bytes: 10GB}, {id: y, src: fast, dst: w, bytes: 10GB}]
