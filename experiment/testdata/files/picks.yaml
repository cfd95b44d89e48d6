# Site a has the job's 1 GB file, and takes 9 s for the other, of 9 GB. Site b has that, but takes 10 s for the small one over its slow link.
# with --broker two-level:pick=data,local=fcfs
# expect tasks[j1].host = b
# with --broker two-level:pick=access-cost,local=fcfs
# expect tasks[j1].host = a
# expect tasks[j2].host = a
# With j1 waiting there, a costs j2 18 s.
# with --broker two-level:pick=queue-access-cost,local=fcfs
# expect tasks[j1].host = a
# expect tasks[j2].host = b
platform:
  hosts: [{name: a, site: a}, {name: b, site: b}, {name: se, site: se, users: [nobody]}]
  links: [{between: [se, a], bandwidth: 1GBps}, {between: [se, b], bandwidth: 100MBps}]
workload:
  files: [{name: small, bytes: 1GB, at: [a, se]}, {name: large, bytes: 9GB, at: [b, se]}]
  tasks: [{id: j, count: 2, work: 1Gf, reads: [small, large]}]
