# How planners should adapt to a stream of workflows.
#   simrun sweep bench/streams.yaml --out results
#   simrun compare results --metric mean_response_time --baseline heft:adapt=none --by workload
#
# Mean response times in seconds, on the fair network with a noise of 0.2. The last column is the tutorial's broker.
#   workflows   load    none   auto  replan  tutorial
#   wien2k       0.3     757    671     664       669
#                0.6   1,800    840     774       857
#                0.8   3,218  1,177   1,044     1,347
#   fft          0.3   1,190  1,074   1,066     1,101
#                0.6   2,669  1,373   1,398     1,408
#                0.8   5,346  1,779   1,814     1,954
#   random-dag   0.3   1,856  1,336   1,371     1,609
#                0.6   8,187  1,795   2,310     2,027
#                0.8  11,814  2,192   4,868     2,538
# The longest of these come from queues that were still growing.
platform: {hosts: [{name: h, count: 8}], bandwidth: 1Gbps}
workload: {use: wien2k}
sweep:
  workload:
    - {use: wien2k, n: 10, jobs: 60, interval: 1}
    - {use: random-dag, tasks: 30, ccr: 0.3, jobs: 60, interval: 1}
    - {use: fft, points: 8, ccr: 0.1, jobs: 60, interval: 1}
  workload.offered_load: [0.3, 0.6, 0.8]
  network: [ideal, fair]
  noise: [0, 0.2]
  broker: [heft:adapt=none, heft, heft:adapt=replan]
repeats: 3
