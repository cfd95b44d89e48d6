# The most cores are 16 and the most GPUs 8. When pod comes, these are free, and it scores:
#
#   host    cores  GPUs  best-fit  dot-product  gpu-packing  gpu-clustering
#   lean    2      5     71        97           28           34
#   single  7      1     81        96           32           46
#   sharer  15     7.5   15        91           95           76
#   holder  3      7     56        96           49           3
#
# with --broker pack
# expect tasks[pod].host = single
# with --broker pack:by=dot-product
# expect tasks[pod].host = lean
# with --broker pack:by=gpu-packing
# expect tasks[pod].host = sharer
# with --broker pack:by=gpu-clustering
# expect tasks[pod].host = sharer
platform:
  hosts:
    - {name: lean, cores: 2, resources: {gpu: 5}}
    - {name: single, cores: 7, resources: {gpu: 1}}
    - {name: sharer, cores: 16, resources: {gpu: 8}}
    - {name: holder, cores: 16, resources: {gpu: 8}}
workload:
  tasks:
    - {id: share, work: 9Gf, host: sharer, resources: {gpu: 0.5}}
    - {id: whole, work: 9Gf, host: holder, cores: 13, resources: {gpu: 1}}
    - {id: pod, work: 1Gf, cores: 2, resources: {gpu: 0.5}}
