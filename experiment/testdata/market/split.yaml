# Each product takes 2 core-seconds. The first has left the site's load when the second comes, so both cost 2.
# expect cost = 4
# expect jobs_sold = 2
broker: {use: auction, kind: first-price, bidder: load, local: equal-split}
platform: {hosts: [{name: h, count: 2, price: 3600}]}
workload: {use: matmul, n: 1000, jobs: 2, interval: 100, arrivals: regular}
