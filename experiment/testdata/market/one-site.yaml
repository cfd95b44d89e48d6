# Hosts without a site are one bidder.
# expect warning ~ no bid has a rival
broker: auction
platform: {hosts: [{name: a, price: 1}, {name: b, price: 2}]}
workload: {tasks: [{id: t, work: 3600Gf}]}
