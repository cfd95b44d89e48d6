# 12 rows of 288 flop, with a free network and free workers.
# with --broker heft
# expect makespan = 1152
# Four rows each, and the slowest host has 1 flop/s.
# with --broker equal-split
# expect makespan = 1152
# expect tasks = 8
# 6, 4 and 2 rows.
# with --broker proportional-split
# expect makespan = 576
# expect planned_makespan = 576
# expect lower_bound = 576
# The probe of 54 flop takes 54 s on c. Then a and b share 75%: 5 rows and 4, with 3 for c.
# with --broker adaptive-split:probe=3,fast_work=0.75
# expect makespan = 918
# expect planned_makespan = 918
# expect tasks[a/worker1].finish = 534
# All are fast, and share by what was measured.
# with --broker adaptive-split:probe=3,fast_hosts=1,within=speed
# expect makespan = 630
platform:
  hosts: [{name: a, speed: 3}, {name: b, speed: 2}, {name: c, speed: 1}]
workload: {use: matmul, n: 12, workers: 1, start_work: 0, message_work: 0}
