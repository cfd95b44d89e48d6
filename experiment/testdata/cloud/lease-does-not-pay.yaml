# 300 s of work cost 0.75 on own, which is less than the hour on c.
# with --broker dbc
# expect cost = 0.75
# with --broker ic-pcp:deadline=5000
# expect cost = 0.75
platform: {hosts: [{name: own, price: 9}, {name: c, rental: {price: 1}}]}
workload: {tasks: [{id: t, count: 3, work: 100Gf}]}
