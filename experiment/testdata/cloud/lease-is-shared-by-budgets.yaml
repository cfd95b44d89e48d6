# 36 tasks of 100 s fill one hour, so each pays 1/36 of 1. The 37th would pay a whole hour alone.
# with --broker dbc
# expect tasks_done = 36
# expect cost = 1
# expect budgets_exceeded = 0
# expect warning ~ lack of budget; the first is "t37", which would cost 1, but 0.1 is left of its job's budget
# with --broker dbc:objective=time
# expect tasks_done = 36
# expect cost = 1
# expect budgets_exceeded = 0
# Only nine fit before this deadline, and 1/9 is over their budgets.
# with --broker dbc:deadline=900
# expect tasks_done = 0
# with --broker dbc:deadline=1
# expect tasks_done = 0
platform: {hosts: [{name: c, count: 2, rental: {price: 1}}]}
workload: {tasks: [{id: t, count: 37, work: 100Gf, budget: 0.1}]}
