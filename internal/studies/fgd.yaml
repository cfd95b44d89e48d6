# Pods that ask for 100% and 130% of a cluster's GPUs, placed one by one. None leaves, and one that fits nowhere is rejected.
--- # asked-100
# Made up from here; --data puts the real lists in its place.
platform:
  hosts:
    - {name: small, count: 10, cores: 16, resources: {gpu: 2}}
    - {name: large, count: 10, cores: 96, resources: {gpu: 8}}
workload:
  mix:
    - {name: tenths, tasks: [{id: pod, work: 1Pf, cores: 4, resources: {gpu: 0.3}}], jobs: 40, interval: 0.025}
    - {name: most, tasks: [{id: pod, work: 1Pf, cores: 8, resources: {gpu: 0.8}}], jobs: 35, interval: 0.029}
    - {name: one, tasks: [{id: pod, work: 1Pf, cores: 12, resources: {gpu: 1}}], jobs: 40, interval: 0.025}
    - {name: four, tasks: [{id: pod, work: 1Pf, cores: 32, resources: {gpu: 4}}], jobs: 5, interval: 0.2}
# To here, for a demand of 1.
sweep:
  broker: ["pack:by=random,wait=false", "pack:by=dot-product,wait=false", "pack:by=gpu-clustering,wait=false", "pack:by=gpu-packing,wait=false", "pack:by=best-fit,wait=false", "fgd:wait=false"]
repeats: 10 # quick: 2
--- # asked-130
# Made up from here; --data puts the real lists in its place.
platform:
  hosts:
    - {name: small, count: 10, cores: 16, resources: {gpu: 2}}
    - {name: large, count: 10, cores: 96, resources: {gpu: 8}}
workload:
  mix:
    - {name: tenths, tasks: [{id: pod, work: 1Pf, cores: 4, resources: {gpu: 0.3}}], jobs: 52, interval: 0.019}
    - {name: most, tasks: [{id: pod, work: 1Pf, cores: 8, resources: {gpu: 0.8}}], jobs: 48, interval: 0.021}
    - {name: one, tasks: [{id: pod, work: 1Pf, cores: 12, resources: {gpu: 1}}], jobs: 52, interval: 0.019}
    - {name: four, tasks: [{id: pod, work: 1Pf, cores: 32, resources: {gpu: 4}}], jobs: 6, interval: 0.167}
# To here, for a demand of 1.3.
sweep:
  broker: ["pack:by=random,wait=false", "pack:by=dot-product,wait=false", "pack:by=gpu-clustering,wait=false", "pack:by=gpu-packing,wait=false", "pack:by=best-fit,wait=false", "fgd:wait=false"]
repeats: 10 # quick: 2
