# Streams of 20 workflows, for refine and both kinds of HEFT. It takes under a minute.
# A workflow has 3,000 s of work, so the three intervals load the cores to 15%, 38% and 75%.
#   simrun sweep bench/brokers/refine-streams.yaml --out streams --set network=fair --set workload.ccr=1
#   simrun compare streams --metric mean_response_time --baseline heft --by workload.interval --by noise
# Seed 101 served to choose refine's weights, so do not measure on that.
#
# The mean response time of refine against the better HEFT of each cell, by the interval between workflows:
#   network  ccr  noise  2,500 s  1,000 s   500 s
#   fair     1    0         -29%     -44%    -58%
#   fair     1    0.3       -29%     -44%    -56%
#   fair     0.1  0        -4.9%    -8.1%   -7.7%
#   fair     0.1  0.3      -1.9%    -3.8%   -2.4%
#   ideal    1    0        -8.3%    -8.9%  -10.5%
#   ideal    1    0.3      -6.4%    -6.9%   -7.9%
# heft wins 4 of the 30 streams in the fourth row, and none in the others.
platform: {hosts: [{name: p, count: 8}], bandwidth: 1Gbps}
workload: {use: random-dag, tasks: 30, jobs: 20}
repeats: 10
sweep:
  workload.interval: [2500, 1000, 500]
  noise: [0, 0.3]
  broker: [heft, "heft:book_links=true", refine]
