# The second study of MECP: WIEN2K on three clusters and nine stores.
# The paper gives the processors, the two kinds of store, idle watts as a share of busy ones, and the
# gigabit links from the RAID stores to the Crusoe cluster. All other figures are our assumptions,
# fixed before any run.
seed: 1
platform:
  hosts:
    - {name: pentium, count: 16, site: pentium, tags: [all], cpu: pentium-m}
    - {name: crusoe, count: 16, site: crusoe, tags: [all], cpu: crusoe-tm5800}
    - {name: turion, count: 16, site: turion, tags: [all], cpu: turion-mt34}
  stores:
    - {name: raid, count: 2, column: true, bandwidth: 400MBps, power: {idle: 60, busy: 100}, bandwidth_to: {all: 100Mbps, crusoe: 1Gbps}}
    - {name: iscsi, count: 7, column: true, bandwidth: 100MBps, power: {idle: 36, busy: 60}, bandwidth_to: {all: 100Mbps}}
workload: {use: wien2k, vector_bytes: 2GB}
sweep:
  network: [ideal, fair] # as in the paper's equations; as on machines
  workload.n: [100, 200, 300, 400] # quick: [100, 400]
  broker: [heft, cpop, heft-mecp, cpop-mecp, max-min-energy] # the last is the paper's MMF-DVFS
repeats: 20 # quick: 2
