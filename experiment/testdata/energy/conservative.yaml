# The target rises from 1 by 1 flop/s a period: 2 at 1, 3 at 2, 4 at 3. So a runs at 1, 2, 2 and 4 flop/s, until 4.
# Idle, the target is 3 at 5, which keeps the fastest state, 2 at 6 and 1 at 7.
# b arrives at 10.5. Half a period's load changes nothing, so it does 1.5 flop by 12, and its last 4 at 2 flop/s by 14.
# expect tasks[a].finish = 4
# expect tasks[b].finish = 14
# 10 + 20 × 2 + 40, idle 4 × 2 + 2 + 1 × 3.5, then 10 × 1.5 + 20 × 2
# expect energy = 158.5
# Above a threshold of 0.4, b does 0.5 flop by 11, 4 more by 13, and its last at 4 flop/s.
# with --set platform.conservative.up_threshold=0.4
# expect tasks[b].finish = 13.25
# Linux's step of 0.05 is 0.2 flop/s: a does 5 flop until the target is 2, and its last 4 by 7.
# with --set platform.conservative.step=0.05
# expect tasks[a].finish = 7
platform:
  governor: conservative
  conservative: {period: 1, step: 0.25}
  hosts:
    - name: h
      pstates: [{speed: 4, idle: 4, busy: 40}, {speed: 2, idle: 2, busy: 20}, {speed: 1, idle: 1, busy: 10}]
workload: {tasks: [{id: a, work: 9}, {id: b, work: 5.5, submit: 10.5}]}
