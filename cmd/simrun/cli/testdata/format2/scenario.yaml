# With the result beside it, this stands for all that users have in format version 2. Never change either.
seed: 7
noise: 0.1
platform:
  bandwidth: 1Gbps
  electricity_price: 0.2
  carbon_intensity: 300
  hosts:
    - name: a
      count: 2
      cores: 2
      memory: 8GB
      site: east
      price: 0.05
      cache: 1GB
      resources: {gpu: 1}
      pstates: [{speed: 2Gf, idle: 40, busy: 100}, {speed: 1Gf, idle: 30, busy: 50}]
    - {name: b, cores: 4, memory: 8GB, site: west, price: 0.08, power: {idle: 60, busy: 120}}
  stores:
    - {name: disk, capacity: 1TB, power: {idle: 5, busy: 10}}
failures:
  - {host: a1, at: 3, repair: 4}
sweep:
  workload:
    - files: [{name: sky, bytes: 100MB, at: [disk]}]
      tasks:
        - {id: split, job: one, user: u1, work: 4Gf, reads: [sky]}
        - {id: join, job: one, user: u1, work: 10Gf, after: [{split: 18MB}], resources: {gpu: 0.5}}
        - {id: late, job: two, user: u2, work: 6Gf, submit: 2, reads: [sky]}
    - matmul:n=2000,workers=1
    - vms: [{name: web, count: 2, speed: 1Gf, memory: 1GB, demand: {0: 0.2, 10: 0.9, 20: 0.1}}]
  broker: [auction, equal-split]
repeats: 2
