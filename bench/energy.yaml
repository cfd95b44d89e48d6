# The brokers that save energy, on workflows of 100 tasks.
#   simrun sweep bench/energy.yaml --out results && simrun compare results --metric energy --baseline heft
network: ideal
platform:
  hosts:
    - {name: pentium, count: 3, tags: [all], cpu: pentium-m}
    - {name: crusoe, count: 3, tags: [all], cpu: crusoe-tm5800}
    - {name: turion, count: 3, tags: [all], cpu: turion-mt34}
  stores:
    - {name: quick, power: {idle: 24, busy: 40}, bandwidth_to: {all: 1Gbps}}
    - {name: frugal, power: {idle: 6, busy: 10}, bandwidth_to: {all: 400Mbps}}
workload: random-dag
sweep:
  workload.ccr: [0.1, 1, 5]
  broker:
    - heft
    - heft-mecp
    - mmf-dvfs:base=heft,rest=never
    - mmf-dvfs:base=heft
    - mmf-dvfs:base=heft,mix=adjacent
    - max-min-energy
    - ecs
    - ecs:idle=true
    - refine:objective=energy,bound_factor=1
    - refine:objective=energy
repeats: 20
