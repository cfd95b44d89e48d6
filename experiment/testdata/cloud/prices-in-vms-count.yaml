# In u the file would cost 2 GB at 0.1, and in v the work 1 h at 0.15. In w they cost 0.02 and 0.08.
# with --broker dbc
# expect tasks[t].host = w
# expect cost = 0.1
platform:
  bandwidth: 100MBps
  hosts:
    - {name: p, transfer_price: 0.1}
    - {name: q, price: 0.15}
    - {name: r, price: 0.08, transfer_price: 0.01}
    - {name: archive}
workload:
  vms: [{name: u, host: p}, {name: v, host: q}, {name: w, host: r}]
  tasks: [{id: t, work: 3600Gf, stage_in: [{file: f, bytes: 2GB, home: archive}]}]
