# The first study of MECP: random workflows on 10 clusters and 7 stores.
# The paper gives those two counts, and idle watts as a share of busy ones. All other figures
# of the platform are our assumptions, fixed before any run.
seed: 1
network: ideal
platform:
  hosts:
    - {name: c1-, count: 4, site: c1, tags: [all], cpu: pentium-m}
    - {name: c2-, count: 4, site: c2, tags: [all], cpu: crusoe-tm5800}
    - {name: c3-, count: 4, site: c3, tags: [all], cpu: turion-mt34}
    - {name: c4-, count: 4, site: c4, tags: [all], cpu: pentium-m}
    - {name: c5-, count: 4, site: c5, tags: [all], cpu: crusoe-tm5800}
    - {name: c6-, count: 4, site: c6, tags: [all], cpu: turion-mt34}
    - {name: c7-, count: 4, site: c7, tags: [all], cpu: pentium-m}
    - {name: c8-, count: 4, site: c8, tags: [all], cpu: crusoe-tm5800}
    - {name: c9-, count: 4, site: c9, tags: [all], cpu: turion-mt34}
    - {name: c10-, count: 4, site: c10, tags: [all], cpu: pentium-m}
  stores:
    - {name: s1, power: {idle: 21, busy: 35}, bandwidth_to: {all: 400Mbps, c1: 1Gbps, c4: 1Gbps}}
    - {name: s2, power: {idle: 12, busy: 20}, bandwidth_to: {all: 400Mbps, c2: 1Gbps, c5: 1Gbps}}
    - {name: s3, power: {idle: 30, busy: 50}, bandwidth_to: {all: 400Mbps, c3: 1Gbps, c6: 1Gbps}}
    - {name: s4, power: {idle: 18, busy: 30}, bandwidth_to: {all: 400Mbps, c4: 1Gbps, c7: 1Gbps}}
    - {name: s5, power: {idle: 27, busy: 45}, bandwidth_to: {all: 400Mbps, c5: 1Gbps, c8: 1Gbps}}
    - {name: s6, power: {idle: 15, busy: 25}, bandwidth_to: {all: 400Mbps, c6: 1Gbps, c9: 1Gbps}}
    - {name: s7, power: {idle: 24, busy: 40}, bandwidth_to: {all: 400Mbps, c7: 1Gbps, c10: 1Gbps}}
workload: {use: random-dag}
sweep:
  workload.tasks: [50, 150, 500] # quick: [500]
  workload.ccr: [0.1, 1, 5, 10]
  broker: [heft, cpop, heft-mecp, cpop-mecp, max-min-energy] # the last is the paper's MMF-DVFS
repeats: 30 # quick: 2
