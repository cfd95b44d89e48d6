# a wins at 2, and fails for good. It gets nothing, and b wins the second auction at 4.
# expect tasks[t].host = b
# expect cost = 4
# expect jobs_sold = 1
# expect sites[a].sales = 1
# expect sites[a].revenue = 0
# expect sites[b].revenue = 4
broker: auction
platform: {hosts: [{name: a, site: a, price: 1}, {name: b, site: b, price: 2}, {name: c, site: c, price: 4}]}
workload: {tasks: [{id: t, work: 3600Gf}]}
failures: [{host: a, at: 30min}]
