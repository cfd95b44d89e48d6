# The 3 GB cost 3 at p, which is the faster, and 1.5 at q.
# with --broker refine:objective=cost
# expect cost = 1.5
# with --broker ic-pcp:deadline=100
# expect cost = 1.5
# with --broker dbc
# expect cost = 1.5
platform: {bandwidth: 1GBps, hosts: [{name: p, speed: 2Gf, transfer_price: 1}, {name: q, transfer_price: 0.5}, {name: z, users: [nobody]}]}
workload:
  tasks: [{id: a, work: 10Gf, stage_in: [{file: i, bytes: 2GB, home: z}], stage_out: [{file: o, bytes: 1GB, home: z}]}]
