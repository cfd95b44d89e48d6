# 12 rows of 288 flop, four on each host: 384, 576 and 1152 s, at a price of 1 a second.
# expect makespan = 1152
# expect cost = 2112
# expect deadlines_missed = 1
# expect budgets_exceeded = 1
# with --set workload.deadline=1152 --set workload.budget=2112
# expect deadlines_missed = 0
# expect budgets_exceeded = 0
broker: equal-split
platform:
  price: 3600
  hosts: [{name: a, speed: 3}, {name: b, speed: 2}, {name: c, speed: 1}]
workload: {use: matmul, n: 12, workers: 1, start_work: 0, message_work: 0, user: ann, deadline: 1151, budget: 2111}
