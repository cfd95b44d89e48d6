# go run . sweep sweep.yaml --out results --trace
# go run . verify results
# go run . compare results --metric energy --by platform.governor.weight
platform:
  use: racks
  bandwidth: 1Gbps
  cpu: pentium-m
  power_model: curved:idle=20
  governor: smooth
workload: scatter:jobs=5,interval=20s
sweep:
  broker: [heft, round-robin]
  workload.width: [4, 16]
  platform.size: [1, 2]
  platform.power_model.exponent: [0.5, 1]
  platform.governor.weight: [0.1, 1]
repeats: 3
