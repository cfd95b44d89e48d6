# Streams of 20 workflows, for refine and both kinds of HEFT. It takes under a minute.
# A workflow has 3,000 s of work, so the three intervals load the cores to 15%, 38% and 75%.
#   simrun sweep bench/brokers/refine-streams.yaml --out streams --set network=fair --set workload.ccr=1
#   simrun compare streams --metric mean_response_time --baseline heft --by workload.interval --by noise
# Seed 101 served to choose refine's weights, so do not measure on that.
platform: {hosts: [{name: p, count: 8}], bandwidth: 1Gbps}
workload: {use: random-dag, tasks: 30, jobs: 20}
repeats: 10
sweep:
  workload.interval: [2500, 1000, 500]
  noise: [0, 0.3]
  broker: [heft, "heft:book_links=true", refine]
