# Of 8 GB, the first of the two that fit leaves 2.
# expect warning ~ (?=lack of memory; the first is "big", which needs 64 GB, but the most on a host is 8 GB)(?=lack of cores; the first is "wide", which needs 16 cores, but the most on a host is 4)(?="a2", which needs 6 GB, but the most free on a host is 2 GB)
platform: {hosts: [{name: h, cores: 4, memory: 8GB}]}
workload:
  when_full: reject
  vms: [{name: big, memory: 64GB}, {name: wide, cores: 16}, {name: a, count: 2, memory: 6GB, speed: 1Gf, demand: 0.5, lifetime: 100}]
