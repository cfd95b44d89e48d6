# An hour of work costs 10 on own, and 1 on c.
# with --broker dbc
# expect tasks_done = 36
# expect cost = 1
# with --broker dbc:budget=2
# expect tasks_done = 36
# expect cost = 1
# with --broker dbc:objective=cost-time
# expect tasks_done = 36
# expect cost = 1
# with --broker ic-pcp:deadline=5000
# expect tasks_done = 36
# expect cost = 1
# with --broker dbc:deadline=1
# expect warning ~ lack of time; the first is "t1", which needs 100 s from its submit time, but its deadline allows 1 s
platform: {hosts: [{name: own, price: 10}, {name: c, rental: {price: 1}}]}
workload: {tasks: [{id: t, count: 36, work: 100Gf}]}
