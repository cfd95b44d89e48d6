# The cloud bids the hour's rent of 1, and is paid the rival's 1.5, for half an hour at 3.
# expect cost = 1.5
# expect rental_cost = 1
# expect sites[cloud].profit = 0.5
broker: auction
platform: {hosts: [{name: own, site: own, price: 3}, {name: vm, site: cloud, rental: {price: 1, billing: 1h}}]}
workload: {tasks: [{id: t, work: 1800Gf}]}
