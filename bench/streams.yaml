# How planners should adapt to a stream of workflows.
#   simrun sweep bench/streams.yaml --out results
#   simrun compare results --metric mean_response_time --baseline heft:adapt=none --by workload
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
